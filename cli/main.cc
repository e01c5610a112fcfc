#include "cli/command.h"

int main(int argc, char** argv) { return shardcheck::run_command_line(argc, argv); }
