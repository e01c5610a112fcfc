#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/errors.h"

namespace shardcheck {

// The entry of a map under a name that a user wrote. Throws InputError, with the nearest name.
template <class Map>
const auto& look_up(const Map& known, std::string_view what, const std::string& name) {
  const auto found = known.find(name);
  if (found != known.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const auto& entry : known) names.emplace_back(entry.first);
  unknown_name(what, name, names);
}

}  // namespace shardcheck
