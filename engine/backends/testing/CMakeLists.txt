add_library(shardcheck_test_ranks OBJECT fork_ranks.cc post.cc)
add_library(shardcheck_transport_tests OBJECT transport_test.cc)
foreach(library shardcheck_test_ranks shardcheck_transport_tests)
  target_link_libraries(${library} PUBLIC shardcheck_engine GTest::gtest)
  target_compile_options(${library} PRIVATE -O0)
endforeach()

function(shardcheck_backend_test name source)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -O0)
  shardcheck_link(${name} ${ARGN})
endfunction()

if(SHARDCHECK_MPI)
  shardcheck_backend_test(mpi_test mpi_main_test.cc mpi transport_tests)
  # Tiny pieces take the paths of messages over 2 GiB.
  add_test(NAME mpi COMMAND shardcheck-mpi start 4 $<TARGET_FILE:mpi_test> --gtest_brief=1 1024)
  set_tests_properties(mpi PROPERTIES TIMEOUT 120)
endif()

if(SHARDCHECK_CUDA)
  # For ci/gpu.
  shardcheck_backend_test(nccl_gpu_test nccl_main_test.cc gpu transport_tests test_ranks)

  shardcheck_backend_test(nccl_test nccl_main_test.cc gpu_double transport_tests)
  shardcheck_backend_test(nccl_misuse_test ../nccl/double/misuse_test.cc gpu_double)
  target_link_libraries(nccl_misuse_test PRIVATE GTest::gmock GTest::gtest_main)
  add_test(NAME nccl COMMAND nccl_test --gtest_brief=1 4)
  add_test(NAME nccl_misuse COMMAND nccl_misuse_test --gtest_brief=1)
  set_tests_properties(nccl nccl_misuse PROPERTIES TIMEOUT 120)
endif()
