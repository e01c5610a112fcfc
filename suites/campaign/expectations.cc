#include "suites/campaign/expectations.h"

#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "spec/case_file.h"
#include "spec/files.h"

namespace shardcheck::campaign {
namespace {

constexpr int kExpectationsFormat = 1;

KnownFault read_entry(const Node& node, size_t index) {
  node.allow_fields({"class", "message", "when", "note", "case"});
  KnownFault known{.origin = node.place(), .index = index, .line = node.line};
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

std::vector<KnownFault> parse_entries(const std::string& text, const std::string& path) {
  std::vector<KnownFault> faults;
  for (const Node& document : parse_documents(text, path)) {
    check_format(document, kExpectationsFormat);
    document.allow_fields({"format", "target", "faults"});
    for (const Node& entry : document.at("faults").list())
      faults.push_back(read_entry(entry, faults.size()));
  }
  return faults;
}

// Each ends with a line feed.
std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  for (size_t at = 0; at < text.size(); at += lines.back().size())
    lines.push_back(text.substr(at, text.find('\n', at) - at) + "\n");
  return lines;
}

// Each line of `text` after `first`, or after spaces of the same width.
std::string indented(const std::string& text, const std::string& first) {
  std::string result;
  for (const std::string& line : lines_of(text))
    result += (result.empty() ? first : std::string(first.size(), ' ')) + line;
  return result;
}

size_t indent_of(const std::string& line) { return line.find_first_not_of(' '); }

std::string entries_text(const std::vector<KnownFault>& faults, size_t indent = 2) {
  std::string text;
  for (const KnownFault& fault : faults) text += entry_text(fault, indent);
  return text;
}

bool reads_as(const std::string& text, const std::string& path, const std::string& entries) {
  try {
    return entries_text(parse_entries(text, path)) == entries;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

ExpectationFile::ExpectationFile(std::string path, bool may_be_new) : path_(std::move(path)) {
  if (may_be_new && access(path_.c_str(), F_OK) != 0) return;
  text_ = read_file(path_);
  entries_ = parse_entries(text_, path_);
}

std::string ExpectationFile::edited(const std::string& target_line,
                                    const std::vector<KnownFault>& kept,
                                    const std::vector<KnownFault>& added) const {
  std::vector<std::string> lines = lines_of(text_);
  const size_t indent = entries_.empty() ? 2 : indent_of(lines[entries_[0].line - 1]);
  // An entry takes the comments above it along.
  std::vector<size_t> starts;
  for (const KnownFault& entry : entries_) {
    size_t start = entry.line - 1;
    while (start > 0 && lines[start - 1][indent_of(lines[start - 1])] == '#') --start;
    starts.push_back(start);
  }
  starts.push_back(lines.size());
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (std::any_of(kept.begin(), kept.end(), [&](const KnownFault& k) { return k.index == i; }))
      continue;
    for (size_t line = starts[i]; line < starts[i + 1]; ++line) lines[line].clear();
  }
  std::string text;
  for (const std::string& line : lines) text += line.starts_with("target:") ? target_line : line;
  return text + entries_text(added, indent);
}

void ExpectationFile::update(const std::string& target, const std::vector<KnownFault>& kept,
                             const std::vector<KnownFault>& added) const {
  const std::string target_line = to_yaml({{"target", target}});
  const std::string entries = entries_text(kept) + entries_text(added);
  std::string text = edited(target_line, kept, added);
  if (text_.empty() || !reads_as(text, path_, entries))
    text = to_yaml({{"format", kExpectationsFormat}}) + target_line + "faults:\n" + entries;
  write_file(path_, text);
}

std::string entry_text(const KnownFault& fault, size_t indent) {
  nlohmann::ordered_json json;
  json["class"] = to_text(fault.cause.fault);
  if (!fault.cause.key.empty()) json["message"] = fault.cause.key;
  if (!fault.cause.features.empty()) json["when"] = fault.cause.features;
  if (!fault.note.empty()) json["note"] = fault.note;
  std::string text = to_yaml(json);
  if (fault.example) text += "case:\n" + indented(case_to_yaml(*fault.example), "  ");
  return indented(text, std::string(indent, ' ') + "- ");
}

}  // namespace shardcheck::campaign
