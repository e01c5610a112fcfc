#include "reports/collection.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "reports/json_input.h"
#include "reports/merge_runs.h"
#include "spec/files.h"

namespace shardcheck {
namespace {

namespace fs = std::filesystem;

// Hidden files are editors' and archivers' own, such as ._2027-01-31.night.json.
bool is_wanted(const fs::path& file) {
  const std::string name = file.filename();
  return name == "results.json" || name == "bench.json" ||
         (report::is_night_file(name) && !name.starts_with('.'));
}

std::set<std::string> files_below(const std::string& folder) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (is_wanted(entry->path())) files.insert(entry->path());
  }
  if (error) bad_input("cannot read {}: {}", folder, error.message());
  return files;
}

bool holds_merged_results(const std::string& path) {
  try {
    return report::are_merged_results(report::only_document(read_file(path), path));
  } catch (const InputError&) {
    return false;
  }
}

class Collector {
 public:
  void add_source(const std::string& source) {
    std::error_code error;
    if (!fs::is_directory(source, error)) {
      add_file(source, Merged::Take);
      return;
    }
    // Merged results would count the cases of the runs beside them twice.
    std::vector<std::string> merged;
    size_t runs = 0;
    const std::set<std::string> files = files_below(source);
    if (files.empty()) bad_input("{} holds no results.json, bench.json or history", source);
    for (const std::string& file : files) {
      const Content content = add_file(file, Merged::Leave);
      if (content == Content::MergedRun) merged.push_back(file);
      runs += content == Content::Run;
    }
    if (runs > 0 || merged.empty()) return;
    const std::string own = fs::path(source) / "results.json";
    const bool has_own = std::count(merged.begin(), merged.end(), own) > 0;
    if (!has_own && merged.size() > 1) {
      bad_input("{} and {} are merged results, which may hold the same runs; name each to use",
                merged[0], merged[1]);
    }
    add_file(has_own ? own : merged[0], Merged::Take);
  }

  void add_nights(const std::string& history) {
    std::error_code error;
    if (!fs::exists(history, error)) return;
    for (const std::string& file : files_below(history)) {
      if (report::is_night_file(file)) add_file(file, Merged::Leave);
    }
  }

  bool has_taken(const fs::path& path) const {
    std::error_code error;
    return taken_.contains(fs::canonical(path, error));
  }

  Collection collection;

 private:
  enum class Content : uint8_t { Night, Bench, Run, MergedRun };
  enum class Merged : uint8_t { Take, Leave };

  // A file counts once, by however many paths it is reached.
  Content add_file(const std::string& path, Merged merged) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) bad_input("cannot read {}: {}", path, error.message());
    if (const auto taken = taken_.find(real); taken != taken_.end()) return taken->second;
    if (report::is_night_file(path)) {
      collection.nights.push_back(report::read_night(path));
      return taken_[real] = Content::Night;
    }
    // Google Benchmark's files may have any name, results.json among them.
    const std::string text = read_file(path);
    if (!text.contains("\"findings\"")) {
      collection.benches.push_back(parse_bench(text, path));
      return taken_[real] = Content::Bench;
    }
    const Node root = report::only_document(text, path);
    const Content content = report::are_merged_results(root) ? Content::MergedRun : Content::Run;
    if (content == Content::MergedRun && merged == Merged::Leave) return content;
    add_run(report::read_results(root), fs::path(path).parent_path());
    return taken_[real] = content;
  }

  void add_run(RunRecord run, const fs::path& folder) {
    for (Finding& finding : run.findings) {
      for (std::string* file : {&finding.case_file, &finding.script_file}) {
        if (!file->empty()) *file = fs::absolute(folder / *file).lexically_normal();
      }
    }
    collection.runs.push_back(std::move(run));
  }

  std::map<std::string, Content> taken_;
};

// A report replaces the results.json in its folder, or removes it if the runs stay apart.
void check_out_folder(const std::string& out, const Collector& collector) {
  const std::string results = out + "/results.json";
  std::error_code error;
  if (out.empty() || !fs::exists(results, error)) return;
  const bool loses_source = collector.has_taken(results) && collector.collection.runs.size() > 1;
  if (loses_source || !holds_merged_results(results)) {
    bad_input("--out {} holds a run, whose results would be lost; name another folder", out);
  }
}

}  // namespace

Collection collect(const CollectOptions& options) {
  Collector collector;
  Collection& collection = collector.collection;
  for (const std::string& source : options.sources) collector.add_source(source);
  collection.runs = report::merge_runs(collection.runs);
  check_out_folder(options.out, collector);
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
