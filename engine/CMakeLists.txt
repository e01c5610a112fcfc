add_subdirectory(rules)
shardcheck_folder(engine USES rules LINKS Threads::Threads EXCLUDE "/engine/(rules|backends/(mpi|nccl|testing))/"
  TEST_USES oracles)

if(SHARDCHECK_MPI)
  add_subdirectory(backends/mpi)
endif()
if(SHARDCHECK_CUDA)
  add_subdirectory(backends/nccl)
endif()
if(SHARDCHECK_TESTS AND (SHARDCHECK_MPI OR SHARDCHECK_CUDA))
  add_subdirectory(backends/testing)
endif()
