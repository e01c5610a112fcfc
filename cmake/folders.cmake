# shardcheck_folder(NAME [USES folder...] [LINKS library...] [EXCLUDE regex] [TEST_USES folder...])
#
# Makes the object library shardcheck_NAME of the .cc files at and below the current folder, and
# the program NAME_test of its *_test.cc files. Object libraries, because ops register themselves
# and a linker would drop them from an archive.
function(shardcheck_folder name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "USES;LINKS;TEST_USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${ARG_EXCLUDE}")
  endif()
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "_test\\.cc$")

  add_library(shardcheck_${name} OBJECT ${sources})
  target_include_directories(shardcheck_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  list(TRANSFORM ARG_USES PREPEND shardcheck_ OUTPUT_VARIABLE used)
  target_link_libraries(shardcheck_${name} PUBLIC ${used} ${ARG_LINKS})
  set_property(GLOBAL PROPERTY shardcheck_${name}_uses ${ARG_USES})

  if(SHARDCHECK_TESTS AND tests)
    add_executable(${name}_test ${tests})
    # Tests are light on computation, and compile far faster unoptimised.
    target_compile_options(${name}_test PRIVATE -O0)
    shardcheck_link(${name}_test ${name} ${ARG_TEST_USES})
    target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main rapidcheck rapidcheck_gtest)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
  endif()
endfunction()

# The object libraries of the folders, and of all that they use.
function(shardcheck_folders_below result)
  set(pending ${ARGN})
  set(folders "")
  while(pending)
    list(POP_FRONT pending folder)
    if(NOT folder IN_LIST folders)
      list(APPEND folders ${folder})
      get_property(uses GLOBAL PROPERTY shardcheck_${folder}_uses)
      list(APPEND pending ${uses})
    endif()
  endwhile()
  list(TRANSFORM folders PREPEND shardcheck_)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Links those into a program.
function(shardcheck_link target)
  shardcheck_folders_below(folders ${ARGN})
  target_link_libraries(${target} PRIVATE ${folders})
endfunction()

# Makes a folder of data travel with the program, in the build tree and when installed.
function(shardcheck_data name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/shardcheck)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/share/shardcheck/${name} SYMBOLIC)
  set_property(GLOBAL APPEND PROPERTY shardcheck_data_folders ${CMAKE_CURRENT_SOURCE_DIR}/${name})
endfunction()
