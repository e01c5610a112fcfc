#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "spec/shape.h"

namespace rc {
class Random;
}

namespace shardcheck::gen {

// Choices made by hand, so that a generator can be walked exhaustively. Those past the end of
// `choices` are 0.
struct Script {
  std::vector<int64_t> choices;
  std::vector<int64_t> alternatives;  // filled in: how many there were at each choice
};

// The choices of a generator, drawn from rc::Random or read from a script. Generators list the
// simplest alternative first.
class Random {
 public:
  explicit Random(const rc::Random& source);
  // The streams of a seed are independent.
  Random(uint64_t seed, uint64_t stream);
  explicit Random(Script& script);
  ~Random();

  // [0, count)
  int64_t below(int64_t count);
  // [low, high]
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }
  // In a script, choice 0 is the likelier answer.
  bool percent(int chance);
  // Not for scripts.
  uint64_t bits();

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }
  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = 0; i + 1 < items.size(); ++i) {
      std::swap(items[i], items[i + below(items.size() - i)]);
    }
  }

  // Of 0..count-1.
  Dims permutation(int64_t count);
  // `size` of 0..count-1, ascending.
  Dims subset(int64_t count, int64_t size);

 private:
  std::unique_ptr<rc::Random> source_;
  Script* script_ = nullptr;
  // A number costs a block cipher round, so several small choices share one.
  uint64_t pool_ = 0;
  uint64_t pool_spent_ = UINT64_MAX;
};

}  // namespace shardcheck::gen
