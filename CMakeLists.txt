cmake_minimum_required(VERSION 4.4)
project(shardcheck VERSION 0.1.0 LANGUAGES CXX)

option(SHARDCHECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHARDCHECK_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(SHARDCHECK_WERROR "Treat warnings as errors" OFF)
set(SHARDCHECK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/backends.cmake)
include(cmake/folders.cmake)

foreach(folder spec engine oracles generators targets reports suites cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/library.cmake)
if(SHARDCHECK_INSTALL)
  include(cmake/install.cmake)
endif()

if(SHARDCHECK_TESTS OR SHARDCHECK_SANITIZE MATCHES fuzzer)
  add_subdirectory(ci/readers)
endif()
