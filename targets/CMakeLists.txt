shardcheck_folder(targets USES engine LINKS Boost::headers EXCLUDE "/ranks/programs/")
shardcheck_data(adapters)
set_property(SOURCE engine/local_target.cc PROPERTY COMPILE_DEFINITIONS
  SHARDCHECK_VERSION="${PROJECT_VERSION}")
add_subdirectory(ranks/programs)
