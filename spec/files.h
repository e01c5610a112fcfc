#pragma once

#include <string>
#include <string_view>

namespace shardcheck {

// Throws InputError if the file cannot be read, or is larger than kMaxFileBytes.
std::string read_file(const std::string& path);

// Makes missing folders, and replaces the file whole or not at all. Throws CannotRun.
void write_file(const std::string& path, std::string_view content);

// The folder of the running program.
std::string program_dir();

// Something that travels with the program: "adapters", "conformance", "expectations", "benchmarks".
std::string data_path(std::string_view name);

}  // namespace shardcheck
