fossick_library(feed extract)
