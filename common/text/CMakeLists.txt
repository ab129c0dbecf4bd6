fossick_library(text base lib::xml lib::icu lib::stemmer lib::psl lib::jansson lib::zlib
  lib::zstd lib::brotli lib::collation)
fossick_embed(text text_files ${CMAKE_CURRENT_SOURCE_DIR}/entities.txt)

# Reading pages is most of a crawl's work, and gains 5% by this.
if(NOT FOSSICK_SANITIZE)
  target_compile_options(text PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)
endif()
