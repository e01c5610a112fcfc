# The programs find each other in bin/, and their data in ../share/shardcheck.
set(programs shardcheck)
foreach(rank_program shardcheck-mpi shardcheck-nccl)
  if(TARGET ${rank_program})
    list(APPEND programs ${rank_program})
  endif()
endforeach()
# Libraries outside the system's folders, such as conda's, are found where they were at build time.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

get_property(data_folders GLOBAL PROPERTY shardcheck_data_folders)
function(shardcheck_install_data destination)
  install(DIRECTORY ${data_folders} DESTINATION ${destination}/shardcheck
    PATTERN __pycache__ EXCLUDE PATTERN "*_test.py" EXCLUDE)
endfunction()

if(SKBUILD_PROJECT_NAME STREQUAL PROJECT_NAME)
  # A wheel brings its small libraries along. MPI, CUDA and the C and C++ runtimes are the machine's.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/shardcheck")
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET bundled DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(RUNTIME_DEPENDENCY_SET bundled DESTINATION ${SKBUILD_DATA_DIR}/lib/shardcheck
    PRE_INCLUDE_REGEXES "^lib(benchmark|fmt|pugixml|rapidcheck|yaml-cpp)\\."
    PRE_EXCLUDE_REGEXES ".")
  shardcheck_install_data(${SKBUILD_DATA_DIR}/share)
  return()
endif()

include(CMakePackageConfigHelpers)
set(config_dir lib/cmake/shardcheck)
list(REMOVE_ITEM programs shardcheck)
install(TARGETS ${programs} DESTINATION bin)
install(TARGETS shardcheck shardcheck_archive shardcheck_library EXPORT shardcheck
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY ${public_include_dir}/shardcheck DESTINATION include)
shardcheck_install_data(share)

install(EXPORT shardcheck NAMESPACE shardcheck:: FILE shardcheck-targets.cmake
  DESTINATION ${config_dir})
write_basic_package_version_file(shardcheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/shardcheck-config.cmake ${PROJECT_BINARY_DIR}/shardcheck-config-version.cmake
  DESTINATION ${config_dir})

if(SHARDCHECK_TESTS)
  add_test(NAME installed_example
    COMMAND ${PROJECT_SOURCE_DIR}/ci/check-example ${PROJECT_BINARY_DIR})
  set_tests_properties(installed_example PROPERTIES TIMEOUT 600 ENVIRONMENT
    "CMAKE_GENERATOR=${CMAKE_GENERATOR};CXX=${CMAKE_CXX_COMPILER};LDFLAGS=$<$<BOOL:${SHARDCHECK_SANITIZE}>:-fsanitize=${SHARDCHECK_SANITIZE}>")
endif()
