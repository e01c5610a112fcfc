shardcheck_folder(cli USES suites LINKS CLI11::CLI11 EXCLUDE "/main\\.cc$")

add_executable(shardcheck main.cc)
shardcheck_link(shardcheck cli)
