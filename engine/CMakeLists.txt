add_subdirectory(rules)
shardcheck_folder(engine USES rules LINKS Threads::Threads EXCLUDE "/engine/(rules|backends/(mpi|nccl))/"
  TEST_USES oracles)
