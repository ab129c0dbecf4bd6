# Each C file is one test program. unit/ mirrors the source, and links the code that it mirrors.

add_subdirectory(support)

# A new glibc translates nothing in the locale C.UTF-8, and no other need be installed. The tests
# of translations use it under another name.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
file(CREATE_LINK /usr/lib/locale/C.utf8 ${locales}/en_US.UTF-8 SYMBOLIC)

function(fossick_test source label)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "-" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN} support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 400)
endfunction()

file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c)
foreach(source ${units})
  string(REGEX REPLACE "^unit/(common/)?([a-z]+)/.*" "\\2" subject ${source})
  string(REPLACE cli fossick subject ${subject})
  if(TARGET ${subject}_core)
    set(subject ${subject}_core)
  endif()
  fossick_test(${source} unit ${subject})
endforeach()

file(GLOB systems CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.c)
foreach(source ${systems})
  fossick_test(${source} system)
endforeach()

add_subdirectory(fuzz)
add_subdirectory(upgrade)
add_subdirectory(web)
add_test(NAME reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference.sh $<TARGET_FILE:fossick>)
set_tests_properties(reference PROPERTIES LABELS system ENVIRONMENT LOCPATH=${locales})

# A system test builds the examples as users do. This puts them before the compiler's warnings and
# clang-tidy too.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/example/*.c)
add_library(examples OBJECT ${examples})
target_include_directories(examples SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/proto)
target_include_directories(examples PRIVATE ${PROJECT_SOURCE_DIR}/client)
target_link_libraries(examples PRIVATE rpc)
