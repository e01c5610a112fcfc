# Libraries that every build needs. The optional ones are found by the back end that uses them.
find_package(Threads REQUIRED)
set(missing "")
foreach(package benchmark Boost CLI11 Eigen3 fmt nlohmann_json pugixml rapidcheck yaml-cpp)
  find_package(${package} QUIET CONFIG)
  if(NOT ${package}_FOUND)
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(FATAL_ERROR "shardcheck needs these libraries:${missing}\n"
    "Its docs/install.md gives one apt or conda command that installs them all.")
endif()

# From fmt 12.2, <fmt/core.h> has fmt::format only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  set(fmt_definitions FMT_DEPRECATED_HEAVY_CORE)
  add_compile_definitions(${fmt_definitions})
endif()

# yaml-cpp 0.7 has no namespaced target.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

if(SHARDCHECK_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
