#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace shardcheck::report {

// `values` is not empty.
double median(std::vector<double> values);

// The Mann-Whitney test of whether one sample lies above another, and the Hodges-Lehmann estimate
// of how far. Both come from the differences of all pairs.
class Shift {
 public:
  // Neither sample is empty.
  Shift(std::vector<double> before, std::vector<double> after);

  double estimate() const;
  // One-sided p-values, against a shift of exactly `shift`.
  double p_above(double shift) const;
  double p_below(double shift) const;
  // What the most extreme samples of these sizes would give.
  double least_p() const { return chance_of_at_most(0); }
  // Of confidence 1 - alpha; none if the samples are too few to reach it.
  std::optional<std::pair<double, double>> interval(double alpha) const;

 private:
  // That no more than `pairs` pairs lie on one side, by chance.
  double chance_of_at_most(size_t pairs) const;

  size_t before_count_;
  size_t after_count_;
  std::vector<double> differences_;  // sorted
  std::vector<double> exact_cdf_;    // empty for large samples
};

// Holm's correction: each p-value, raised to hold for all of them together.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

// The positions at which a noisy series moves to a new level, by at least `least_step`, and stays
// there for two points or more. `alpha` bounds the chance of finding one in a level series.
std::vector<size_t> change_points(const std::vector<double>& values, double least_step,
                                  double alpha);

}  // namespace shardcheck::report
