# shardcheck::shardcheck, the library that users' tests link, and its headers.

# Our headers include "spec/mesh.h", which a user's project may have too. So users get copies that
# say "shardcheck/spec/mesh.h", of these and of all that they include.
set(public_include_dir ${PROJECT_BINARY_DIR}/include)
set(pending suites/library/gtest.h generators/arbitrary.h)
set(public_headers "")
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST public_headers)
    continue()
  endif()
  list(APPEND public_headers ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "#include \"[^\"]+" included "${text}")
  list(TRANSFORM included REPLACE "#include \"" "")
  list(APPEND pending ${included})
  string(REGEX REPLACE "#include \"(suites/library/)?" "#include \"shardcheck/" text "${text}")
  string(REPLACE suites/library/ "" copy ${header})
  file(CONFIGURE OUTPUT ${public_include_dir}/shardcheck/${copy} CONTENT "@text@" @ONLY)
endwhile()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})

add_library(shardcheck_archive STATIC)
shardcheck_folders_below(folders suites)
foreach(folder ${folders})
  target_sources(shardcheck_archive PRIVATE $<TARGET_OBJECTS:${folder}>)
endforeach()
target_link_libraries(shardcheck_archive INTERFACE
  Threads::Threads yaml-cpp::yaml-cpp pugixml::pugixml benchmark::benchmark fmt::fmt rapidcheck)
set_target_properties(shardcheck_archive PROPERTIES
  OUTPUT_NAME shardcheck EXPORT_NAME archive LINKER_LANGUAGE CXX)

add_library(shardcheck_library INTERFACE)
add_library(shardcheck::shardcheck ALIAS shardcheck_library)
set_target_properties(shardcheck_library PROPERTIES EXPORT_NAME shardcheck)
target_compile_features(shardcheck_library INTERFACE cxx_std_23)
target_include_directories(shardcheck_library SYSTEM INTERFACE
  $<BUILD_INTERFACE:${public_include_dir}>)
target_compile_definitions(shardcheck_library INTERFACE ${fmt_definitions}
  "$<BUILD_INTERFACE:SHARDCHECK_DATA_DIR=\"${PROJECT_BINARY_DIR}/share/shardcheck\">"
  "$<INSTALL_INTERFACE:SHARDCHECK_DATA_DIR=\"$<INSTALL_PREFIX>/share/shardcheck\">")
# Whole, because nothing refers to the objects by which ops and targets register themselves.
target_link_libraries(shardcheck_library INTERFACE
  $<BUILD_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,shardcheck_archive>>
  $<INSTALL_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,shardcheck::archive>>
  fmt::fmt nlohmann_json::nlohmann_json rapidcheck)

add_executable(shardcheck::cli ALIAS shardcheck)
set_target_properties(shardcheck PROPERTIES EXPORT_NAME cli)
