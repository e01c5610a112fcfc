# find_package(shardcheck) gives shardcheck::shardcheck, the library, and shardcheck::cli, the program.
if(CMAKE_VERSION VERSION_LESS 4.4)
  set(shardcheck_FOUND FALSE)
  set(shardcheck_NOT_FOUND_MESSAGE "shardcheck needs CMake 4.4 or newer")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(benchmark)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(pugixml)
find_dependency(rapidcheck)
find_dependency(yaml-cpp)

include(${CMAKE_CURRENT_LIST_DIR}/shardcheck-targets.cmake)
