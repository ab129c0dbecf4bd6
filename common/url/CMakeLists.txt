fossick_library(url base lib::icu lib::psl)
fossick_hot(url)
