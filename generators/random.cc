#include "generators/random.h"

#include <rapidcheck/Random.h>

#include <algorithm>
#include <numeric>

#include "spec/errors.h"

namespace shardcheck::gen {

Random::Random(const rc::Random& source) : source_(std::make_unique<rc::Random>(source)) {}

Random::Random(uint64_t seed, uint64_t stream)
    : Random(rc::Random(rc::Random::Key{seed, stream, 0, 0})) {}

Random::Random(Script& script) : script_(&script) {}

Random::~Random() = default;

int64_t Random::below(int64_t count) {
  SHARDCHECK_ASSERT(count > 0);
  if (count == 1) return 0;
  if (script_ != nullptr) {
    const size_t position = script_->alternatives.size();
    script_->alternatives.push_back(count);
    return position < script_->choices.size() ? script_->choices[position] : 0;
  }
  // The pool is a fraction, and each choice takes its next digit in base `count`. Leaving 16 bits
  // unspent keeps the bias negligible.
  constexpr uint64_t kSpendable = uint64_t{1} << 48;
  if (__builtin_mul_overflow(pool_spent_, count, &pool_spent_) || pool_spent_ > kSpendable) {
    pool_ = bits();
    pool_spent_ = count;
  }
  const __uint128_t shifted = static_cast<__uint128_t>(pool_) * static_cast<uint64_t>(count);
  pool_ = static_cast<uint64_t>(shifted);
  return static_cast<int64_t>(shifted >> 64);
}

bool Random::percent(int chance) {
  if (chance <= 0 || chance >= 100) return chance > 0;
  if (script_ != nullptr) return (below(2) == 0) == (chance > 50);
  return below(100) < chance;
}

uint64_t Random::bits() { return source_->next(); }

Dims Random::permutation(int64_t count) {
  Dims order(count);
  std::iota(order.begin(), order.end(), 0);
  shuffle(order);
  return order;
}

Dims Random::subset(int64_t count, int64_t size) {
  Dims chosen(count);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (int64_t i = 0; i < size; ++i) std::swap(chosen[i], chosen[i + below(count - i)]);
  chosen.resize(size);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace shardcheck::gen
