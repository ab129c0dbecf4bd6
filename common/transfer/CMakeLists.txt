fossick_library(transfer library html lib::csv lib::sqlite lib::lz4)
