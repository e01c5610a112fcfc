#include "suites/case_sources.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <filesystem>

#include "engine/rules/typing.h"
#include "generators/generate.h"
#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

namespace fs = std::filesystem;

constexpr double kGiB = 1 << 30;
constexpr double kMaxCaseGiB = 64;
// Past this an even export is checked but not run: its shardings are the question.
constexpr double kMaxEvenExportRunBytes = 256 << 20;

bool is_case_file(const fs::directory_entry& entry) {
  constexpr std::array<std::string_view, 4> kExtensions = {".yaml", ".yml", ".json", ".jsonl"};
  std::string extension = entry.path().extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return !entry.is_directory() && std::count(kExtensions.begin(), kExtensions.end(), extension) > 0;
}

std::vector<std::string> built_in_files(const std::string& name, std::string_view suite) {
  std::vector<std::string> files;
  std::vector<std::string> names;
  for (const std::string& file : case_files_in(data_path(suite))) {
    const fs::path path(file);
    const std::array<std::string, 2> own = {path.stem(), path.parent_path().filename()};
    if (name == own[0] || name == own[1] || name == own[1] + "/" + own[0]) files.push_back(file);
    names.append_range(own);
  }
  if (!files.empty()) return files;
  if (name.find_first_of("./") != std::string::npos) bad_input("{}: no such file or folder", name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  unknown_name("file, folder or built-in suite", name,
               std::vector<std::string_view>(names.begin(), names.end()));
}

std::vector<std::string> files_of(const std::string& source, std::string_view suite) {
  std::error_code unreadable;
  if (fs::is_directory(source, unreadable)) return case_files_in(source);
  return fs::exists(source, unreadable) ? std::vector{source} : built_in_files(source, suite);
}

// Over all devices, counting replicas.
double held_bytes(const ArrayType& type) {
  double bytes = static_cast<double>(element_count(type.shape)) * byte_width(type.dtype) *
                 std::max(type.mesh.size(), 1);
  for (const Axes& axes : type.spec.dims) {
    for (const std::string& axis : axes) {
      if (type.mesh.find_axis(axis)) bytes /= type.mesh.axis(axis).size;
    }
  }
  return bytes;
}

double held_bytes(const Case& c) {
  ByName<ArrayType> types = type_case(c).types;
  double bytes = 0;
  for (const Input& input : case_inputs(c)) {
    bytes += held_bytes(input.type);
    if (c.kind() != CaseKind::TreeReshard) types.erase(input.name);
  }
  for (const auto& [name, type] : types) bytes += held_bytes(type);
  return bytes;
}

}  // namespace

std::vector<std::string> case_files_in(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    // Hidden files are editors' and archivers' own, and a run's reports are not cases.
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "shardcheck-out") {
      entry.disable_recursion_pending();
    } else if (is_case_file(*entry) && name != "results.json") {
      files.push_back(entry->path());
    }
  }
  if (error) bad_input("{}: {}", folder, error.message());
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Case> load_cases(const std::vector<std::string>& sources, std::string_view suite) {
  std::vector<Case> cases;
  for (const std::string& source : sources.empty() ? std::vector{data_path(suite)} : sources) {
    const size_t count_before = cases.size();
    for (const std::string& file : files_of(source, suite)) {
      for (Case& c : read_case_file(file)) cases.push_back(std::move(c));
    }
    if (cases.size() == count_before) bad_input("{}: there is no case here", source);
  }
  return cases;
}

void check_memory(const Case& c) {
  if (c.kind() == CaseKind::Layout || c.kind() == CaseKind::EvenExport) return;
  const double gib = held_bytes(c) / kGiB;
  if (gib > kMaxCaseGiB) {
    bad_input(
        "{}: the case's arrays take {:.0f} GiB over all its devices, and the limit is {} GiB; make "
        "them smaller, or check it with --types-only",
        c.origin, gib, kMaxCaseGiB);
  }
  // Otherwise the kernel would end the run without a word.
  const double machine_gib = sysconf(_SC_PHYS_PAGES) * (sysconf(_SC_PAGESIZE) / kGiB);
  if (gib > machine_gib) {
    cannot_run(
        "{}: the case's arrays take {:.1f} GiB over all its devices, and this machine has {:.1f} "
        "GiB",
        c.origin, gib, machine_gib);
  }
}

void complete_values(Case& c, uint64_t seed) {
  if (c.kind() == CaseKind::EvenExport && held_bytes(c) > kMaxEvenExportRunBytes) return;
  boost::crc_32_type name;
  name.process_bytes(c.name.data(), c.name.size());
  draw_missing_values(c, seed ^ name.checksum());
}

}  // namespace shardcheck
