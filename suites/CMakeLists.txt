shardcheck_folder(suites USES targets oracles generators reports LINKS benchmark::benchmark Boost::headers)
shardcheck_data(conformance)
shardcheck_data(expectations)
shardcheck_data(benchmarks)
