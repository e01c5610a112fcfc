#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "spec/case.h"

// Cases from seeds. Everything here is deterministic and safe to call from any thread.
namespace shardcheck {

enum class DataMode : uint8_t {
  Exact,   // small integers, distinct where the dtype allows, whose sums are exact in any order
  Floats,  // real floats, infinities and NaN
  Mixed,   // mostly exact
};

struct GeneratorOptions {
  std::vector<CaseKind> kinds;  // empty for all; with `ops`, empty means programs
  // Empty for all. Otherwise programs have only these, and the few others that these need: a body
  // needs plain ops, a collective a shard_map, and a gradient a product with weights.
  std::vector<std::string> ops;
  std::vector<std::string> no_ops;  // ops that the target lacks
  DataMode data = DataMode::Mixed;
  int max_devices = 8;
  int max_ops = 12;
  bool explicit_axes = true;
  bool auto_axes = true;
  bool uneven_shards = false;  // most programs on auto axes start from them
  bool near_misses = true;     // also cases that one rule must refuse
};

inline constexpr int kBlockSize = 64;

// Cases block * kBlockSize onward of a run, well formed and with all their values. The programs of
// a block share one mesh, so that a compiler can take them as one module.
std::vector<Case> generate_block(const GeneratorOptions& options, uint64_t seed, int64_t block);

// Draws the values that the case lacks.
void draw_missing_values(Case& c, uint64_t seed, DataMode mode = DataMode::Exact);

// Offers `take` cases that are one step smaller, boldest first, until it returns true; returns
// whether it did. Steps take mesh, shapes, shardings, parameters, program and values down together.
// Each is well formed, has all its values and no `expect`, and no chain of steps is endless.
// The rules accept each if they accept `c`, and otherwise refuse it under the same label.
bool offer_smaller(const Case& c, const std::function<bool(const Case&)>& take);

// Offers every case of a small scope, in a fixed order, until `take` returns true.
void enumerate_small_cases(const GeneratorOptions& options, const std::function<bool(Case)>& take);

}  // namespace shardcheck
