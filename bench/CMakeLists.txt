# Each C file is one benchmark, bench-NAME, and may use any of the code.

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench-${name} ${source})
  target_link_libraries(bench-${name} PRIVATE advisord_core webpagedbd_core feed transfer)
endforeach()
