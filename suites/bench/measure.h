#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "targets/target.h"

namespace shardcheck::bench {

// A repetition of a benchmark, or a statistic of them all.
struct Sample {
  int64_t iterations = 0;
  double seconds = 0;  // of one iteration
  ByName<double> counters;
};

enum class Status : uint8_t { Timed, Skipped, Wrong };

struct Measurement {
  std::string name;
  Status status = Status::Skipped;
  std::string reason;  // unless timed
  std::vector<Sample> repetitions;
  ByName<Sample> statistics;  // mean, median, stddev and cv; of the target's repetitions
};

// Each has one entry for every case, in order. Without a baseline, its entries are all skipped.
struct Measurements {
  std::vector<Measurement> target;
  std::vector<Measurement> baseline;
};

struct MeasureOptions {
  int repetitions = 15;
  double repetition_seconds = 0.02;  // iterations are added until they take this long
  std::function<void(const std::string&)> progress = [](const std::string&) {};
};

// Judges each case's result on the target, and on the baseline if there is one, then times those
// that are right. The repetitions of all cases are shuffled together, and in each the two targets
// take turns, so that a slow spell of the machine counts against none of them.
Measurements measure(std::vector<Case> cases, Target& target, Target* baseline,
                     const MeasureOptions& options);

}  // namespace shardcheck::bench
