cmake_minimum_required(VERSION 3.22)
project(fossick VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "A self-hosted discovery engine that grows a library from your bookmarks")

option(FOSSICK_TESTS "Build the tests and the benchmarks" OFF)
option(FOSSICK_STRICT "Treat warnings as errors" OFF)
set(FOSSICK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)
include(cmake/targets.cmake)

add_subdirectory(proto)

# The layers, lowest first: each may use only those before it.
foreach(layer base rpc daemon pg url html words page extract copy feed meaning fingerprint
    library transfer)
  add_subdirectory(common/${layer})
endforeach()

foreach(program keeperd webpagedbd ferretd filterd advisord webd cli)
  add_subdirectory(${program})
endforeach()

add_subdirectory(thumbnailer)
add_subdirectory(client)
add_subdirectory(po)
include(cmake/package.cmake)

if(FOSSICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
