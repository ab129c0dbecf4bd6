fossick_library(fingerprint words page)
