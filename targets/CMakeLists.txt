shardcheck_folder(targets USES engine LINKS Boost::headers)
shardcheck_data(adapters)
