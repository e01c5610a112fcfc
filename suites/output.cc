#include "suites/output.h"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <filesystem>

#include "reports/run_report.h"
#include "spec/errors.h"
#include "suites/campaign/console.h"

namespace shardcheck {
namespace {

// Whether the folder is new.
bool make_folder(const std::string& path) {
  std::error_code error;
  const bool is_new = std::filesystem::create_directories(path, error);
  if (error) cannot_run("cannot make the folder {}: {}", path, error.message());
  return is_new;
}

}  // namespace

std::string make_out_dir(const std::string& requested, std::string_view command) {
  if (!requested.empty()) {
    make_folder(requested);
    return requested;
  }
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
  const std::string stem = fmt::format("shardcheck-out/{}-{}", command, stamp.data());
  std::string path = stem;
  for (int attempt = 2; !make_folder(path); ++attempt) path = fmt::format("{}-{}", stem, attempt);
  return path;
}

int conclude(const RunRecord& run, const std::string& out) {
  fmt::print("{}", summary_for_terminal(run, campaign::use_colour()));
  write_run_reports(run, out);
  fmt::print("Reports are in {}\n", out);
  return exit_status(run);
}

}  // namespace shardcheck
