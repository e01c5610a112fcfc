#include "reports/json_output.h"

#include <nlohmann/json.hpp>

#include "reports/compare.h"
#include "reports/history.h"
#include "reports/page/text.h"
#include "reports/run_record.h"
#include "spec/case_file.h"

namespace shardcheck::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostDetailLines = 200;

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A line for each field, and for each entry of a list: short, and still good to grep and diff.
std::string dumped(const Json& document) {
  std::vector<std::string> fields;
  for (const auto& [key, value] : document.items()) {
    std::vector<std::string> entries;
    if (value.is_array()) {
      for (const Json& entry : value) entries.push_back(compact(entry));
    }
    const std::string text =
        entries.empty() ? compact(value) : "[\n  " + joined(entries, ",\n  ") + "\n ]";
    fields.push_back(" " + compact(key) + ": " + text);
  }
  return "{\n" + joined(fields, ",\n") + "\n}\n";
}

void set_unless_empty(Json& json, const char* key, const std::string& text) {
  if (!text.empty()) json[key] = text;
}

template <class T>
void set_if_known(Json& json, const char* key, const std::optional<T>& value) {
  if (value) json[key] = *value;
}

Json to_json(const Counts& counts) {
  Json json;
  json["passed"] = counts.passed;
  json["failed"] = counts.failed;
  json["expected"] = counts.expected;
  json["skipped"] = counts.skipped;
  json["executed"] = counts.executed;
  return json;
}

Json to_json(const std::string& text) { return text; }
Json to_json(int64_t count) { return count; }
Json to_json(double number) { return number; }

template <class T>
Json to_json(const ByName<T>& entries) {
  Json json = Json::object();
  // The keys are distinct, and an ordered object would search itself for each.
  auto& fields = json.get_ref<Json::object_t&>();
  fields.reserve(entries.size());
  for (const auto& [name, value] : entries) fields.emplace_back(name, to_json(value));
  return json;
}

Json to_json(const Box& box) {
  Json json = Json::array();
  for (const Range& range : box) json.push_back(Dims{range.begin, range.end});
  return json;
}

Json to_json(const Excerpt::OnDevice& on) {
  Json json;
  json["device"] = on.device;
  json["box"] = to_json(on.box);
  set_if_known(json, "misshapen", on.misshapen);
  json["wrong_count"] = on.wrong_count;
  json["at"] = json["got"] = json["wrong"] = Json::array();
  for (const Excerpt::Element& element : on.elements) {
    json["at"].push_back(element.at);
    json["got"].push_back(element.got);
    if (element.wrong) json["wrong"].push_back(element.at);
  }
  return json;
}

Json to_json(const Excerpt& excerpt) {
  Json json;
  json["value"] = excerpt.value;
  json["dtype"] = std::string(short_name(excerpt.dtype));
  json["shape"] = excerpt.shape;
  json["window"] = to_json(excerpt.window);
  json["expected"] = excerpt.expected;
  json["devices"] = Json::array();
  for (const Excerpt::OnDevice& on : excerpt.devices) json["devices"].push_back(to_json(on));
  json["omitted_devices"] = excerpt.omitted_devices;
  return json;
}

Json to_json(const Finding& finding) {
  Json json;
  json["class"] = std::string(to_text(finding.fault));
  json["signature"] = finding.signature;
  json["count"] = finding.count;
  json["description"] = finding.description;
  set_unless_empty(json, "detail", abridged(finding.detail, kMostDetailLines));
  json["labels"] = finding.labels;
  set_unless_empty(json, "expected_because", finding.expected_because);
  set_unless_empty(json, "case_file", finding.case_file);
  set_unless_empty(json, "script_file", finding.script_file);
  set_unless_empty(json, "replay_command", finding.replay_command);
  set_unless_empty(json, "script_command", finding.script_command);
  json["features"] = finding.features;
  json["case"] = case_to_json(finding.shrunk);
  if (finding.evidence) {
    json["evidence"] = to_json(excerpt_of(*finding.evidence));
  } else if (finding.excerpt) {
    json["evidence"] = to_json(*finding.excerpt);
  }
  return json;
}

Json to_json(const CaseRecord& record) {
  Json json;
  json["name"] = record.name;
  json["verdict"] = std::string(to_text(record.verdict));
  set_unless_empty(json, "reason", record.reason);
  set_unless_empty(json, "signature", record.signature);
  set_if_known(json, "received_bytes", record.received_bytes);
  set_if_known(json, "least_bytes", record.least_bytes);
  return json;
}

Json to_json(const TargetRecord& target) {
  Json json;
  json["name"] = target.name;
  json["version"] = target.version;
  json["path"] = target.path;
  json["settings"] = to_json(target.settings);
  return json;
}

Json to_json(const BenchmarkChange& change) {
  Json json;
  json["name"] = change.name;
  json["verdict"] = std::string(to_text(change.verdict));
  set_unless_empty(json, "reason", change.reason);
  set_if_known(json, "old_seconds", change.old_seconds);
  set_if_known(json, "new_seconds", change.new_seconds);
  set_if_known(json, "change", change.change);
  if (change.interval)
    json["interval"] = Json::array({change.interval->low, change.interval->high});
  set_if_known(json, "p_value", change.p_value);
  return json;
}

Json to_json(const Night::Bench& bench) {
  Json json;
  json["setup"] = bench.setup;
  json["hardware"] = bench.hardware;
  json["seconds"] = to_json(bench.seconds);
  json["received_bytes"] = to_json(bench.received_bytes);
  return json;
}

Json to_json(const Night::Run& run) {
  Json json;
  json["name"] = run.name;
  json["counts"] = to_json(run.counts);
  return json;
}

template <class T>
Json list_json(const std::vector<T>& items) {
  Json json = Json::array();
  for (const T& item : items) json.push_back(to_json(item));
  return json;
}

}  // namespace

std::string json_text(const RunRecord& run, bool is_merged) {
  Json json;
  json["format"] = kResultsFormat;
  if (is_merged) json["merged"] = true;
  json["command"] = run.command;
  json["seed"] = run.seed;
  set_unless_empty(json, "shard", run.shard);
  json["seconds"] = run.seconds;
  json["target"] = to_json(run.target);
  if (run.baseline) json["baseline"] = to_json(*run.baseline);
  json["counts"] = to_json(run.counts);
  set_unless_empty(json, "inconclusive", run.inconclusive);
  json["notes"] = run.notes;
  json["findings"] = list_json(run.findings);
  if (run.command == "run") json["cases"] = list_json(run.cases);
  json["kinds"] = to_json(run.kinds);
  json["ops"] = to_json(run.ops);
  json["rules"] = to_json(run.rules);
  json["features"] = to_json(run.features);
  json["skip_reasons"] = to_json(run.skip_reasons);
  return dumped(json);
}

std::string json_text(const Comparison& comparison) {
  Json json;
  json["format"] = kResultsFormat;
  json["old"] = comparison.old_side.path;
  json["new"] = comparison.new_side.path;
  json["min_effect"] = comparison.options.min_effect;
  json["alpha"] = comparison.options.alpha;
  json["exit_status"] = comparison.exit_status();
  json["obstacles"] = comparison.obstacles;
  json["notes"] = comparison.notes;
  json["benchmarks"] = list_json(comparison.changes);
  return dumped(json);
}

std::string json_text(const Night& night) {
  Json json;
  json["format"] = kNightFormat;
  json["date"] = night.date;
  json["commit"] = night.commit;
  json["benches"] = list_json(night.benches);
  json["runs"] = list_json(night.runs);
  return dumped(json);
}

}  // namespace shardcheck::report
