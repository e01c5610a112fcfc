shardcheck_folder(targets USES engine)
shardcheck_data(adapters)
