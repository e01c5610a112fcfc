shardcheck_folder(targets USES engine LINKS Boost::headers)
shardcheck_data(adapters)
set_property(SOURCE engine/local_target.cc PROPERTY COMPILE_DEFINITIONS
  SHARDCHECK_VERSION="${PROJECT_VERSION}")
