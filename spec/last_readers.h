#pragma once

#include <string_view>
#include <unordered_map>

#include "spec/ops/bodies.h"

namespace shardcheck {

// For each name that is read, the last op of a program that reads it, itself or in its body.
using LastReaders = std::unordered_map<std::string_view, const Op*>;

inline LastReaders find_last_readers(const Program& program) {
  LastReaders readers;
  for (const Op& op : program) {
    for (const std::string_view name : names_read(op)) readers[name] = &op;
  }
  return readers;
}

}  // namespace shardcheck
