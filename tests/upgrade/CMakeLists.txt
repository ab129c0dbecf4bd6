# What the released commit has stored and promised must hold in this build. upgrade.py says how
# to add a case.

set(released ${CMAKE_CURRENT_BINARY_DIR}/released)
add_test(NAME upgrade-released COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-released ${released})
set_tests_properties(upgrade-released PROPERTIES LABELS system TIMEOUT 900 FIXTURES_SETUP released)

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(case ${cases})
  string(REPLACE _test.py "" name upgrade-${case})
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${case})
  set_tests_properties(${name} PROPERTIES LABELS system TIMEOUT 600 FIXTURES_REQUIRED released
    ENVIRONMENT
    "FOSSICK=$<TARGET_FILE:fossick>;RELEASED=${released};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/web;LOCPATH=${locales}")
endforeach()
