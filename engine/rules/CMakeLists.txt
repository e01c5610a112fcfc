shardcheck_folder(rules USES spec)
