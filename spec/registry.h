#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>
#include <vector>

#include "spec/errors.h"

namespace shardcheck {

// What one folder knows of each op. An op's file fills it at start-up, so there is no central list:
//   const Registry<OpSchema>::Add kUnary({"neg", "abs"}, OpSchema{...});
template <class Entry>
class Registry {
 public:
  struct Add {
    Add(std::initializer_list<std::string_view> names, const Entry& entry) {
      for (const std::string_view name : names) {
        SHARDCHECK_ASSERT(entries().emplace(name, entry).second);
      }
    }
  };

  static const Entry* find(std::string_view name) {
    const auto found = entries().find(name);
    return found == entries().end() ? nullptr : &found->second;
  }

  static const Entry& get(std::string_view name) {
    const Entry* entry = find(name);
    if (entry == nullptr) unknown_name("op", name, names());
    return *entry;
  }

  // Sorted.
  static std::vector<std::string_view> names() {
    std::vector<std::string_view> result;
    result.reserve(entries().size());
    for (const auto& entry : entries()) result.push_back(entry.first);
    return result;
  }

 private:
  static std::map<std::string_view, Entry, std::less<>>& entries() {
    static std::map<std::string_view, Entry, std::less<>> instance;
    return instance;
  }
};

}  // namespace shardcheck
