shardcheck_folder(oracles USES spec)

# The inner loops of dots and convolutions are vectorised only at -O3.
if(NOT SHARDCHECK_SANITIZE)
  set_source_files_properties(matrices.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()
