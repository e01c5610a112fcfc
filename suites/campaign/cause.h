#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/campaign/examiner.h"

namespace shardcheck::campaign {

// What failures share when they come from one fault.
struct Cause {
  FaultClass fault = FaultClass::WrongValue;
  std::string key;                    // as in Fault
  std::vector<std::string> features;  // sorted; a case must have them all

  // Whether every failure that `other` describes is one of these.
  bool covers(const Cause& other) const;
  bool explains(const Trial& failed) const;

  // What two causes share, if they look like two ways to one fault: the same error message, or the
  // same ops and either the same key or mostly the same features.
  std::optional<Cause> joined_with(const Cause& other) const;
  // Without the features of sharding and parameters.
  Cause of_any_sharding() const;

  // "wrong-value in pad: sharded+interior"
  std::string signature() const;
  // The signature as a file name: letters, digits, '-' and '_' only.
  std::string slug() const;

  bool operator==(const Cause&) const = default;
};

// The features of a shrunk case that larger cases with its fault have too.
std::vector<std::string> telling_features(std::vector<std::string> features);

// Of a failure whose case is shrunk.
Cause cause_of(const Trial& failed);

}  // namespace shardcheck::campaign
