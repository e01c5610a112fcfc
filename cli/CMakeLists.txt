shardcheck_folder(cli USES suites LINKS CLI11::CLI11 EXCLUDE "/main\\.cc$")

add_executable(shardcheck main.cc)
shardcheck_link(shardcheck cli)
set_source_files_properties(command.cc PROPERTIES
  COMPILE_DEFINITIONS SHARDCHECK_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)
