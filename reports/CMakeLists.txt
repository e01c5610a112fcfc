shardcheck_folder(reports USES spec LINKS pugixml::pugixml)
