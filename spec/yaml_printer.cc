#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "spec/document.h"

namespace shardcheck {
namespace {

using Json = nlohmann::ordered_json;

// A list of maps, such as a program, gets a line for each; so does each entry of a long map.
bool reads_better_as_block(const Json& json) {
  constexpr size_t kLongestLine = 90;
  if (json.is_array())
    return !json.empty() &&
           std::all_of(json.begin(), json.end(), [](const Json& item) { return item.is_object(); });
  return json.dump(-1, ' ', false, Json::error_handler_t::replace).size() > kLongestLine;
}

void emit_text(YAML::Emitter& out, const std::string& text) {
  // yaml-cpp leaves some text plain that it then cannot read back inside { }.
  const bool has_double_quote = text.contains('"');
  if (has_double_quote && text.find_first_of("'\n") == std::string::npos) {
    out << YAML::SingleQuoted;
  } else if (has_double_quote || text.find_first_of("?:<") != std::string::npos) {
    out << YAML::DoubleQuoted;
  }
  out << text;
}

void emit(YAML::Emitter& out, const Json& json, int block_levels) {
  if (json.is_string()) return emit_text(out, json.get_ref<const std::string&>());
  if (json.is_null()) {
    out << YAML::Null;
    return;
  }
  if (!json.is_structured()) {
    out << json.dump();
    return;
  }
  const bool block = block_levels > 2 || (block_levels > 0 && reads_better_as_block(json));
  // An item of a list stays on one line, unless it is an op with a body.
  out << (block ? YAML::Block : YAML::Flow) << (json.is_object() ? YAML::BeginMap : YAML::BeginSeq);
  for (const auto& item : json.items()) {
    int levels = block ? block_levels - 1 : 0;
    if (json.is_object()) {
      emit_text(out << YAML::Key, item.key());
      out << YAML::Value;
    } else if (block) {
      levels = item.value().contains("body") ? 3 : 0;
    }
    emit(out, item.value(), levels);
  }
  out << (json.is_object() ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string to_yaml(const Json& json) {
  YAML::Emitter out;
  emit(out, json, /*block_levels=*/3);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace shardcheck
