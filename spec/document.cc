#include "spec/document.h"

#include <algorithm>
#include <cctype>

#include "spec/lists.h"
#include "spec/numbers.h"

namespace shardcheck {
namespace {

[[noreturn]] void wrong_kind(const Node& node, std::string_view wanted) {
  constexpr size_t kLongestShown = 80;
  std::string found = node.kind == Node::Kind::List  ? "a list"
                      : node.kind == Node::Kind::Map ? "a map"
                                                     : "nothing";
  if (node.kind == Node::Kind::Scalar) found = "'" + node.scalar.substr(0, kLongestShown) + "'";
  node.fail(fmt::format("expected {}{}, but found {}", wanted,
                        node.key.empty() ? "" : " for '" + node.key + "'", found));
}

}  // namespace

std::string Node::place() const {
  const std::string name = file ? *file : "input";
  return line > 0 ? fmt::format("{}:{}", name, line) : name;
}

void Node::fail(std::string_view cause) const {
  throw PlacedError(fmt::format("{}: {}", place(), cause));
}

const std::string& Node::text() const {
  if (kind != Kind::Scalar) wrong_kind(*this, "text");
  return scalar;
}

int64_t Node::integer() const {
  const std::optional<int64_t> value = parse_integer<int64_t>(scalar);
  if (!value) wrong_kind(*this, "a whole number of at most 64 bits");
  return *value;
}

double Node::number() const {
  const std::optional<double> value = parse_real(scalar);
  if (!value) wrong_kind(*this, "a number");
  return *value;
}

bool Node::boolean() const {
  std::string word = scalar;
  for (char& letter : word) letter = std::tolower(static_cast<unsigned char>(letter));
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  wrong_kind(*this, "true or false");
}

const std::vector<Node>& Node::list() const {
  if (kind != Kind::List && kind != Kind::Null) wrong_kind(*this, "a list");
  return children;
}

const std::vector<Node>& Node::map() const {
  if (kind != Kind::Map && kind != Kind::Null) wrong_kind(*this, "a map");
  return children;
}

const Node* Node::find(std::string_view field) const {
  for (const Node& child : map()) {
    if (child.key == field && child.kind != Kind::Null) return &child;
  }
  return nullptr;
}

const Node& Node::at(std::string_view field) const {
  for (const Node& child : map()) {
    if (child.key == field) return child;
  }
  fail(fmt::format("the field '{}' is missing", field));
}

void Node::allow_fields(std::span<const std::string_view> fields) const {
  for (const Node& child : map()) {
    if (contains(fields, child.key)) continue;
    if (child.kind == Kind::Null && child.key.find_first_of("=)") != std::string::npos) {
      child.fail(fmt::format(
          "a comma has cut off '{}'; inside {{ }}, put text with commas in double quotes",
          child.key));
    }
    child.located([&] { unknown_name("field", child.key, fields); });
  }
}

void Node::allow_fields(std::initializer_list<std::string_view> fields) const {
  allow_fields(std::span(fields.begin(), fields.size()));
}

void check_format(const Node& node, int known) {
  const Node* format = node.find("format");
  if (format != nullptr && (format->integer() < 1 || format->integer() > known)) {
    format->fail(fmt::format(
        "this is format {}, and this shardcheck reads up to format {}; use a newer shardcheck",
        format->integer(), known));
  }
}

}  // namespace shardcheck
