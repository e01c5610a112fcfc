#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spec/answer.h"
#include "spec/errors.h"

namespace shardcheck {

// What `shardcheck explain` says of one case.
struct Explanation {
  std::string name;
  std::string note;
  std::vector<std::string> meshes;  // "x=4, y=2", or "left: x=2 on devices 0, 1"
  std::optional<Refusal> refusal;
  std::vector<std::string> rules;  // those that had a say

  struct Value {
    std::string name;
    std::string type;
    std::string source;  // "input", "add(a, b)"
    Dims shape;
    std::vector<Shard> shards;  // without data; empty if it is not drawn
    std::string remark;         // such as why it is not
  };
  std::vector<Value> values;
  Groups groups;

  std::optional<Traffic> traffic;
  std::optional<int64_t> least_bytes;
  std::vector<std::string> remarks;
};

std::string explanation_for_terminal(const Explanation& explanation, bool colour);
// One file, with the cases one below another.
std::string explanations_as_svg(std::span<const Explanation> explanations);

}  // namespace shardcheck
