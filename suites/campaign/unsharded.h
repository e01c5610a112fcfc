#pragma once

#include <optional>

#include "spec/case.h"

namespace shardcheck::campaign {

// The same program and values on one device, with no axis named. Nothing for another kind of case,
// or for a program that means something else without its mesh.
std::optional<Case> without_sharding(const Case& c);

}  // namespace shardcheck::campaign
