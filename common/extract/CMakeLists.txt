fossick_library(extract html words page lib::jansson)
fossick_hot(extract)
