# The build folder has the layout of an installation, so that fossick finds its
# daemons the same way in both.

set(FOSSICK_DAEMON_FOLDER libexec/fossick)

# fossick_library(NAME DEPENDENCY...): every C file in and below this folder, but for main.c.
function(fossick_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# For the libraries that read pages, which is most of a crawl's work and gains 5% by this.
function(fossick_hot name)
  if(NOT FOSSICK_SANITIZE)
    target_compile_options(${name} PRIVATE $<$<CONFIG:RelWithDebInfo>:-O3>)
  endif()
endfunction()

# fossick_program(NAME FOLDER DEPENDENCY...): main.c, and the rest as NAME_core for the tests.
function(fossick_program name folder)
  fossick_library(${name}_core ${ARGN})
  add_executable(${name} main.c)
  target_link_libraries(${name} PRIVATE ${name}_core)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${name} DESTINATION ${folder})
endfunction()

function(fossick_daemon name)
  fossick_program(${name} ${FOSSICK_DAEMON_FOLDER} daemon ${ARGN})
  # Only the dispatchers name the handlers, and they come later in the link.
  target_link_options(${name} PRIVATE
    -Wl,--whole-archive $<TARGET_FILE:${name}_core> -Wl,--no-whole-archive)
endfunction()

# fossick_embed(TARGET SYMBOL FILE...): `const Embedded SYMBOL[]`, as common/base/embedded.h has it.
function(fossick_embed target symbol)
  set(blobs "")
  set(rows "")
  foreach(path ${ARGN})
    get_filename_component(name ${path} NAME)
    string(MAKE_C_IDENTIFIER "${symbol}_${name}" id)
    string(APPEND blobs "EMBED(${id}, \"${path}\");\n")
    string(APPEND rows "    { \"${name}\", ${id}, ${id}_end },\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT
    "#include \"common/base/embedded.h\"\n${blobs}const Embedded ${symbol}[] = {\n${rows}    { 0 }\n};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
