fossick_library(library rpc url words lib::jansson)
