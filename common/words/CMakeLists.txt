fossick_library(words base lib::icu lib::collation lib::stemmer)
fossick_hot(words)
