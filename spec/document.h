#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/errors.h"

namespace shardcheck {

// An InputError whose message already begins with "file:line".
class PlacedError : public InputError {
 public:
  using InputError::InputError;
};

// A YAML or JSON value that knows where it was written. Scalars stay text until they are asked
// for, so `4` and `"4"` read alike. Every accessor throws InputError with the place and cause.
struct Node {
  enum class Kind : uint8_t { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  int line = 0;
  std::shared_ptr<const std::string> file;
  std::string key;  // in the parent map
  std::string scalar;
  std::vector<Node> children;

  std::string place() const;
  [[noreturn]] void fail(std::string_view cause) const;

  const std::string& text() const;
  int64_t integer() const;
  double number() const;
  bool boolean() const;
  // Null counts as empty.
  const std::vector<Node>& list() const;
  const std::vector<Node>& map() const;

  // Null when the field is absent or null.
  const Node* find(std::string_view field) const;
  const Node& at(std::string_view field) const;
  // Refuses any other field, naming the nearest valid one.
  void allow_fields(std::span<const std::string_view> fields) const;
  void allow_fields(std::initializer_list<std::string_view> fields) const;

  // Runs `read`, and gives any InputError that it throws this node's place.
  template <class Read>
  auto located(const Read& read) const {
    try {
      return read();
    } catch (const PlacedError&) {
      throw;
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
};

// The JSON values of a text whose path ends in .json or .jsonl, and the YAML documents of any
// other. Refuses duplicate keys and input past spec/limits.h.
std::vector<Node> parse_documents(std::string_view text, const std::string& path);
Node node_from_json(const nlohmann::ordered_json& json, const std::string& path);

// Refuses a `format` field newer than `known`. A document without one has format 1.
void check_format(const Node& node, int known);

// Block style at the top and flow style below, as people write cases.
std::string to_yaml(const nlohmann::ordered_json& json);

}  // namespace shardcheck
