shardcheck_folder(oracles USES spec)
