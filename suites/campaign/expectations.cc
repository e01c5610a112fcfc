#include "suites/campaign/expectations.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck::campaign {
namespace {

constexpr int kExpectationsFormat = 1;

KnownFault read_entry(const Node& node) {
  node.allow_fields({"class", "message", "when", "note", "case"});
  KnownFault known{.origin = node.place()};
  const Node& fault = node.at("class");
  known.cause.fault = fault.located([&] { return parse_fault_class(fault.text()); });
  if (const Node* message = node.find("message")) known.cause.key = message->text();
  if (const Node* when = node.find("when")) {
    for (const Node& feature : when->list()) known.cause.features.push_back(feature.text());
  }
  auto& features = known.cause.features;
  std::sort(features.begin(), features.end());
  features.erase(std::unique(features.begin(), features.end()), features.end());
  if (known.cause.key.empty() && features.empty())
    node.fail("this entry would excuse every fault of its class; give it `when` or `message`");
  if (const Node* note = node.find("note")) known.note = note->text();
  if (const Node* example = node.find("case")) known.example = read_case(*example);
  return known;
}

// Each line of `text` after `first`, or after spaces of the same width.
std::string indented(const std::string& text, const std::string& first) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const size_t end = text.find('\n', at) + 1;
    result += (at == 0 ? first : std::string(first.size(), ' ')) + text.substr(at, end - at);
    at = end;
  }
  return result;
}

}  // namespace

std::vector<KnownFault> read_expectations(const std::string& path) {
  std::vector<KnownFault> faults;
  for (const Node& document : parse_documents(read_file(path), path)) {
    check_format(document, kExpectationsFormat);
    document.allow_fields({"format", "target", "faults"});
    for (const Node& entry : document.at("faults").list()) faults.push_back(read_entry(entry));
  }
  return faults;
}

std::string entry_text(const KnownFault& fault) {
  nlohmann::ordered_json json;
  json["class"] = to_text(fault.cause.fault);
  if (!fault.cause.key.empty()) json["message"] = fault.cause.key;
  if (!fault.cause.features.empty()) json["when"] = fault.cause.features;
  if (!fault.note.empty()) json["note"] = fault.note;
  std::string text = to_yaml(json);
  if (fault.example) text += "case:\n" + indented(case_to_yaml(*fault.example), "  ");
  return indented(text, "  - ");
}

std::string expectations_text(const std::string& target, const std::vector<KnownFault>& faults) {
  std::string text = to_yaml({{"format", kExpectationsFormat}, {"target", target}}) + "faults:\n";
  for (const KnownFault& fault : faults) text += entry_text(fault);
  return text;
}

}  // namespace shardcheck::campaign
