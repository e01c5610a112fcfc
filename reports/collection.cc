#include "reports/collection.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "reports/json_input.h"
#include "reports/merge_runs.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

namespace fs = std::filesystem;

bool is_wanted(const fs::path& file) {
  return file.filename() == "results.json" || file.filename() == "bench.json" ||
         report::is_night_file(file);
}

// Sorted. A report that merges runs is not itself a run, or its cases would count twice.
std::vector<std::string> files_below(const std::string& folder) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const bool is_merged = entry.depth() > 0 && is_wanted(entry->path()) &&
                           fs::exists(entry->path().parent_path() / kMergedMarker);
    if (is_wanted(entry->path()) && !is_merged) files.insert(entry->path());
  }
  if (error) bad_input("cannot read {}: {}", folder, error.message());
  return {files.begin(), files.end()};
}

void check_out_folder(const fs::path& out) {
  if (!out.empty() && fs::exists(out / "results.json") && !fs::exists(out / kMergedMarker)) {
    bad_input("--out {} holds a run, whose results would be lost; name another folder",
              out.string());
  }
}

class Collector {
 public:
  void add_source(const std::string& source) {
    std::error_code error;
    if (!fs::is_directory(source, error)) return add_file(source);
    const std::vector<std::string> files = files_below(source);
    if (files.empty()) bad_input("{} holds no results.json, bench.json or history", source);
    for (const std::string& file : files) add_file(file);
  }

  void add_nights(const std::string& history) {
    if (!fs::exists(history)) return;
    for (const std::string& file : files_below(history)) {
      if (report::is_night_file(file)) add_file(file);
    }
  }

  Collection collection;

 private:
  void add_file(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) bad_input("cannot read {}: {}", path, error.message());
    if (!seen_.insert(real).second) return;
    if (report::is_night_file(path)) {
      collection.nights.push_back(report::read_night(path));
      return;
    }
    // Google Benchmark's files may have any name, and may not be strict JSON.
    if (read_file(path).find("\"findings\"") == std::string::npos) {
      collection.benches.push_back(read_bench_file(path));
    } else {
      add_run(path);
    }
  }

  void add_run(const fs::path& path) {
    RunRecord run = report::read_results(path);
    for (Finding& finding : run.findings) {
      for (std::string* file : {&finding.case_file, &finding.script_file}) {
        if (!file->empty()) *file = fs::absolute(path.parent_path() / *file).lexically_normal();
      }
    }
    collection.runs.push_back(std::move(run));
  }

  std::set<std::string> seen_;
};

}  // namespace

Collection collect(const CollectOptions& options) {
  check_out_folder(options.out);
  Collector collector;
  Collection& collection = collector.collection;
  for (const std::string& source : options.sources) collector.add_source(source);
  collection.runs = report::merge_runs(collection.runs);
  if (!options.history.empty()) {
    if (collection.runs.empty() && collection.benches.empty()) {
      bad_input("--add-to-history needs the results of a run or of benchmarks");
    }
    const report::Night night =
        report::make_night(options.commit, options.date, collection.benches, collection.runs);
    collector.add_nights(options.history);
    report::add_to_history(night, options.history);
    collector.add_nights(options.history);
  } else if (!options.commit.empty() || !options.date.empty()) {
    bad_input("--commit and --date describe a night, so they need --add-to-history");
  }
  std::stable_sort(collection.nights.begin(), collection.nights.end(),
                   [](const report::Night& a, const report::Night& b) { return a.date < b.date; });
  return std::move(collection);
}

}  // namespace shardcheck
