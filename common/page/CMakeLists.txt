fossick_library(page url)
