add_subdirectory(rules)
shardcheck_folder(engine USES rules LINKS Threads::Threads EXCLUDE "/engine/(rules|backends/(mpi|nccl|testing))/"
  TEST_USES oracles)
# Reductions spend their time in this loop, which -O2 does not vectorise.
set_source_files_properties(kernels/combine.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

if(SHARDCHECK_MPI)
  add_subdirectory(backends/mpi)
endif()
if(SHARDCHECK_CUDA)
  add_subdirectory(backends/nccl)
endif()
if(SHARDCHECK_TESTS AND (SHARDCHECK_MPI OR SHARDCHECK_CUDA))
  add_subdirectory(backends/testing)
endif()
