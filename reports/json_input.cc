#include "reports/json_input.h"

#include <algorithm>
#include <cmath>

#include "reports/json_output.h"
#include "spec/case_file.h"
#include "spec/files.h"
#include "spec/limits.h"
#include "spec/numbers.h"

namespace shardcheck::report {
namespace {

const std::vector<Node> kNone;

int64_t read_count(const Node& node) {
  const int64_t count = node.integer();
  if (count < 0 || count > kMaxElements) node.fail("a count must be between 0 and 2^56");
  return count;
}

std::optional<int64_t> optional_count(const Node& node, std::string_view field) {
  const Node* count = node.find(field);
  return count == nullptr ? std::nullopt : std::optional(read_count(*count));
}

std::vector<std::string> read_texts(const Node& node, std::string_view field) {
  std::vector<std::string> texts;
  for (const Node& entry : list_or_empty(node, field)) texts.push_back(entry.text());
  return texts;
}

Dims read_dims(const Node& node) {
  Dims dims;
  for (const Node& entry : node.list()) dims.push_back(entry.integer());
  return dims;
}

Box read_box(const Node& node) {
  Box box;
  for (const Node& entry : node.list()) {
    const Dims ends = read_dims(entry);
    if (ends.size() != 2) entry.fail("a range is [begin, end]");
    box.push_back({ends[0], ends[1]});
  }
  return box;
}

Excerpt::OnDevice read_device(const Node& node, int64_t window_size) {
  Excerpt::OnDevice on{static_cast<int>(node.at("device").integer()), read_box(node.at("box"))};
  if (const Node* shape = node.find("misshapen")) on.misshapen = read_dims(*shape);
  on.wrong_count = read_count(node.at("wrong_count"));
  const Dims places = read_dims(node.at("at"));
  const Dims wrong = read_dims(node.at("wrong"));
  const std::vector<std::string> got = read_texts(node, "got");
  if (got.size() != places.size()) node.fail("'at' and 'got' differ in length");
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] < 0 || places[i] >= window_size) node.fail("'at' lies outside the window");
    on.elements.push_back(
        {places[i], got[i], std::count(wrong.begin(), wrong.end(), places[i]) > 0});
  }
  return on;
}

Excerpt read_excerpt(const Node& node) {
  Excerpt excerpt{.value = node.at("value").text(),
                  .dtype = parse_dtype(node.at("dtype").text()),
                  .shape = read_dims(node.at("shape")),
                  .window = read_box(node.at("window")),
                  .expected = read_texts(node, "expected")};
  const auto is_range = [](const Range& range) {
    return range.begin >= 0 && range.begin <= range.end;
  };
  if (excerpt.window.size() != excerpt.shape.size() ||
      !std::all_of(excerpt.window.begin(), excerpt.window.end(), is_range) ||
      element_count(box_shape(excerpt.window)) != excerpt.expected.size()) {
    node.fail("the window does not fit the shape and the expected values");
  }
  for (const Node& device : list_or_empty(node, "devices")) {
    excerpt.devices.push_back(read_device(device, excerpt.expected.size()));
  }
  excerpt.omitted_devices = optional_count(node, "omitted_devices").value_or(0);
  return excerpt;
}

Finding read_finding(const Node& node) {
  Finding finding{.fault = parse_fault_class(node.at("class").text()),
                  .signature = node.at("signature").text(),
                  .count = read_count(node.at("count")),
                  .shrunk = read_case(node.at("case")),
                  .description = text_or_empty(node, "description"),
                  .detail = text_or_empty(node, "detail"),
                  .features = read_texts(node, "features"),
                  .labels = read_texts(node, "labels"),
                  .expected_because = text_or_empty(node, "expected_because"),
                  .case_file = text_or_empty(node, "case_file"),
                  .script_file = text_or_empty(node, "script_file"),
                  .replay_command = text_or_empty(node, "replay_command"),
                  .script_command = text_or_empty(node, "script_command")};
  if (const Node* evidence = node.find("evidence")) finding.excerpt = read_excerpt(*evidence);
  return finding;
}

CaseRecord read_case_record(const Node& node) {
  return {.name = node.at("name").text(),
          .verdict = parse_verdict(node.at("verdict").text()),
          .reason = text_or_empty(node, "reason"),
          .signature = text_or_empty(node, "signature"),
          .received_bytes = optional_count(node, "received_bytes"),
          .least_bytes = optional_count(node, "least_bytes")};
}

TargetRecord read_target(const Node& node) {
  TargetRecord target{node.at("name").text(), text_or_empty(node, "version"),
                      text_or_empty(node, "path")};
  for (const Node& setting : map_or_empty(node, "settings"))
    target.settings[setting.key] = setting.text();
  return target;
}

uint64_t read_seed(const Node& node) {
  const std::optional<uint64_t> seed = parse_integer<uint64_t>(node.text());
  if (!seed) node.fail("a seed is a whole number below 2^64");
  return *seed;
}

}  // namespace

Node only_document(std::string_view text, const std::string& path) {
  std::vector<Node> documents = parse_documents(text, path);
  if (documents.size() != 1)
    bad_input("{}: expected one JSON object, and found {}", path, documents.size());
  return std::move(documents[0]);
}

std::string text_or_empty(const Node& node, std::string_view field) {
  const Node* found = node.find(field);
  return found == nullptr ? "" : found->text();
}

const std::vector<Node>& list_or_empty(const Node& node, std::string_view field) {
  const Node* found = node.find(field);
  return found == nullptr ? kNone : found->list();
}

const std::vector<Node>& map_or_empty(const Node& node, std::string_view field) {
  const Node* found = node.find(field);
  return found == nullptr ? kNone : found->map();
}

double read_figure(const Node& node) {
  const double value = node.number();
  if (!std::isfinite(value) || value < 0)
    node.fail(fmt::format("'{}' must be finite and not negative", node.key));
  return value;
}

Counts read_counts(const Node& node) {
  return {read_count(node.at("passed")), read_count(node.at("failed")),
          read_count(node.at("expected")), read_count(node.at("skipped")),
          read_count(node.at("executed"))};
}

RunRecord read_results(const Node& root) {
  check_format(root, kResultsFormat);
  RunRecord run{.command = root.at("command").text(),
                .seed = read_seed(root.at("seed")),
                .shard = text_or_empty(root, "shard"),
                .seconds = read_figure(root.at("seconds")),
                .target = read_target(root.at("target")),
                .counts = read_counts(root.at("counts")),
                .notes = read_texts(root, "notes"),
                .inconclusive = text_or_empty(root, "inconclusive")};
  if (const Node* baseline = root.find("baseline")) run.baseline = read_target(*baseline);
  for (const Node& node : list_or_empty(root, "cases")) {
    run.cases.push_back(node.located([&] { return read_case_record(node); }));
  }
  for (const Node& node : list_or_empty(root, "findings")) {
    run.findings.push_back(node.located([&] { return read_finding(node); }));
  }
  for (const Node& node : map_or_empty(root, "kinds")) run.kinds[node.key] = read_counts(node);
  for (const Node& node : map_or_empty(root, "ops")) run.ops[node.key] = read_counts(node);
  for (const Node& node : map_or_empty(root, "rules")) run.rules[node.key] = read_counts(node);
  for (const Node& node : map_or_empty(root, "features")) run.features[node.key] = read_count(node);
  for (const Node& node : map_or_empty(root, "skip_reasons"))
    run.skip_reasons[node.key] = read_count(node);
  return run;
}

RunRecord read_results(const std::string& path) {
  return read_results(only_document(read_file(path), path));
}

bool are_merged_results(const Node& root) {
  const Node* merged = root.find("merged");
  return merged != nullptr && merged->boolean();
}

}  // namespace shardcheck::report
