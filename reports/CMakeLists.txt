shardcheck_folder(reports USES spec LINKS pugixml::pugixml Boost::headers)
# Reports mostly join strings, which gains nothing from the slower levels.
target_compile_options(shardcheck_reports PRIVATE -O1)
