shardcheck_folder(generators USES rules LINKS rapidcheck)
