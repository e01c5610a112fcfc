#include "reports/statistics.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace shardcheck::report {
namespace {

// Past this many pairs, the normal approximation is close even far into the tails.
constexpr size_t kMostPairsForExactTest = 2500;
constexpr size_t kMostSamples = 500;
constexpr size_t kShortestLevel = 2;

// Doubles are precise enough, and promotion would only slow the build.
using Normal = boost::math::normal_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

double median_of_sorted(const std::vector<double>& values) {
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Evenly spaced quantiles of a sample that is too large to pair.
std::vector<double> thinned(std::vector<double> sample) {
  if (sample.size() <= kMostSamples) return sample;
  std::sort(sample.begin(), sample.end());
  std::vector<double> kept;
  for (size_t i = 0; i < kMostSamples; ++i) {
    kept.push_back(sample[(2 * i + 1) * sample.size() / (2 * kMostSamples)]);
  }
  return kept;
}

// Boost has no distribution of U. Its generating function is the product, for i from 1 to m, of
// (1 - q^(n+i)) / (1 - q^i).
std::vector<double> mann_whitney_cdf(size_t m, size_t n) {
  std::vector<double> ways(m * n + 1);
  ways[0] = 1;
  double all_ways = 1;
  for (size_t i = 1; i <= m; ++i) {
    for (size_t u = ways.size(); u-- > n + i;) ways[u] -= ways[u - n - i];
    for (size_t u = i; u < ways.size(); ++u) ways[u] += ways[u - i];
    all_ways *= static_cast<double>(n + i) / i;
  }
  std::partial_sum(ways.begin(), ways.end(), ways.begin());
  for (double& each : ways) each = std::clamp(each / all_ways, 0.0, 1.0);
  return ways;
}

// From the differences of neighbours, leaving out those that a step or a spike makes.
double noise_of(const std::vector<double>& values) {
  std::vector<double> jumps;
  for (size_t i = 1; i < values.size(); ++i) jumps.push_back(std::abs(values[i] - values[i - 1]));
  const double typical = median(jumps) / quantile(Normal(), 0.75);
  std::erase_if(jumps, [&](double jump) { return jump > 4 * typical; });
  return std::sqrt(std::inner_product(jumps.begin(), jumps.end(), jumps.begin(), 0.0) /
                   (2 * jumps.size()));
}

// A point far outside both of its neighbours takes the nearer one's value. Nothing confirms a
// point at either end yet, so it counts as lying outside.
std::vector<double> without_spikes(std::vector<double> values, double noise) {
  const auto tame = [&](double& value, double left, double right) {
    const double nearest = std::clamp(value, std::min(left, right), std::max(left, right));
    if (std::abs(value - nearest) > 3 * noise) value = nearest;
  };
  const size_t last = values.size() - 1;
  for (size_t i = 1; i < last; ++i) tame(values[i], values[i - 1], values[i + 1]);
  tame(values[0], values[1], values[1]);
  tame(values[last], values[last - 1], values[last - 1]);
  return values;
}

// The starts of all levels but the first, in the split with the least squared error plus `penalty`
// for each level.
std::vector<size_t> best_split(const std::vector<double>& values, double penalty) {
  const size_t count = values.size();
  std::vector<double> sums(count + 1);
  for (size_t i = 0; i < count; ++i) sums[i + 1] = sums[i] + values[i] - values[0];
  std::vector<double> cost(count + 1, std::numeric_limits<double>::infinity());
  std::vector<size_t> last_start(count + 1);
  cost[0] = 0;
  for (size_t end = kShortestLevel; end <= count; ++end) {
    for (size_t start = 0; start + kShortestLevel <= end; ++start) {
      // The sum of squares is the same for every split, so only this part of the error counts.
      const double sum = sums[end] - sums[start];
      const double candidate = cost[start] + penalty - sum * sum / (end - start);
      if (candidate < cost[end]) {
        cost[end] = candidate;
        last_start[end] = start;
      }
    }
  }
  std::vector<size_t> starts;
  for (size_t at = last_start[count]; at > 0; at = last_start[at])
    starts.insert(starts.begin(), at);
  return starts;
}

// Joins the two levels that differ least, until all differ by `least_step`.
void drop_small_steps(std::vector<size_t>& starts, const std::vector<double>& values,
                      double least_step) {
  while (!starts.empty()) {
    std::vector<double> steps;
    for (size_t i = 0; i < starts.size(); ++i) {
      const auto begin = values.begin() + (i == 0 ? 0 : starts[i - 1]);
      const auto middle = values.begin() + starts[i];
      const auto end = i + 1 == starts.size() ? values.end() : values.begin() + starts[i + 1];
      steps.push_back(std::abs(median({middle, end}) - median({begin, middle})));
    }
    const auto smallest = std::min_element(steps.begin(), steps.end());
    if (*smallest >= least_step) return;
    starts.erase(starts.begin() + (smallest - steps.begin()));
  }
}

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return median_of_sorted(values);
}

Shift::Shift(std::vector<double> before, std::vector<double> after) {
  before = thinned(std::move(before));
  after = thinned(std::move(after));
  before_count_ = before.size();
  after_count_ = after.size();
  for (const double to : after) {
    for (const double from : before) differences_.push_back(to - from);
  }
  std::sort(differences_.begin(), differences_.end());
  if (differences_.size() <= kMostPairsForExactTest) {
    exact_cdf_ = mann_whitney_cdf(std::min(before_count_, after_count_),
                                  std::max(before_count_, after_count_));
  }
}

double Shift::estimate() const { return median_of_sorted(differences_); }

// A tie counts against the claim, which errs on the side of no alarm.
double Shift::p_above(double shift) const {
  const auto first_above = std::upper_bound(differences_.begin(), differences_.end(), shift);
  return chance_of_at_most(first_above - differences_.begin());
}

double Shift::p_below(double shift) const {
  const auto past_below = std::lower_bound(differences_.begin(), differences_.end(), shift);
  return chance_of_at_most(differences_.end() - past_below);
}

std::optional<std::pair<double, double>> Shift::interval(double alpha) const {
  if (least_p() > alpha / 2) return std::nullopt;
  size_t outside = 0;
  while (chance_of_at_most(outside + 1) <= alpha / 2) ++outside;
  return std::pair(differences_[outside], differences_[differences_.size() - 1 - outside]);
}

double Shift::chance_of_at_most(size_t pairs) const {
  if (!exact_cdf_.empty()) return exact_cdf_[pairs];
  const double all = differences_.size();
  const double deviation = std::sqrt(all * (before_count_ + after_count_ + 1) / 12);
  return cdf(Normal(all / 2, deviation), pairs + 0.5);
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return p_values[a] < p_values[b]; });
  std::vector<double> adjusted(p_values.size());
  double floor = 0;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    floor = std::max(floor, p_values[order[rank]] * (order.size() - rank));
    adjusted[order[rank]] = std::min(floor, 1.0);
  }
  return adjusted;
}

std::vector<size_t> change_points(const std::vector<double>& values, double least_step,
                                  double alpha) {
  if (values.size() < 3 * kShortestLevel) return {};
  constexpr double kLeastNoise = 1e-3;
  const double noise = std::max(noise_of(values), kLeastNoise);
  const std::vector<double> smooth = without_spikes(values, noise);
  // A step may begin anywhere, so each place gets its share of alpha.
  const double threshold = noise * quantile(complement(Normal(), alpha / (2 * values.size())));
  std::vector<size_t> starts = best_split(smooth, threshold * threshold);
  drop_small_steps(starts, smooth, least_step);
  return starts;
}

}  // namespace shardcheck::report
