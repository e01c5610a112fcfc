cmake_minimum_required(VERSION 4.4)
project(toy_compiler LANGUAGES CXX)

set(SHARDCHECK_GIT_URL "" CACHE STRING "Build shardcheck from here, in place of an installed one")
if(SHARDCHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(shardcheck GIT_REPOSITORY ${SHARDCHECK_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(shardcheck)
else()
  find_package(shardcheck 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(toy_test toy_test.cc)
target_link_libraries(toy_test PRIVATE shardcheck::shardcheck GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(toy_test DISCOVERY_MODE PRE_TEST)
