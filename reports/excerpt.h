#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/dtype.h"
#include "spec/shape.h"

namespace shardcheck {

struct Evidence;

// The part of a finding's evidence that reports keep. It is small, however large the array is.
struct Excerpt {
  std::string value;  // its name
  DType dtype = DType::F32;
  Dims shape;
  Box window;                         // around the first wrong element
  std::vector<std::string> expected;  // the window's elements, row-major

  struct Element {
    int64_t at = 0;  // an index into `expected`
    std::string got;
    bool wrong = false;

    bool operator==(const Element&) const = default;
  };
  struct OnDevice {
    int device = 0;
    Box box;
    std::optional<Dims> misshapen;  // the buffer's shape, where it is not the box's
    int64_t wrong_count = 0;        // in the whole shard
    std::vector<Element> elements;  // those in the window
  };
  std::vector<OnDevice> devices;  // wrong ones are kept first
  int64_t omitted_devices = 0;
};

Excerpt excerpt_of(const Evidence& evidence);

// The dimension that pictures lay across: the last one longer than 1. A scalar has none.
std::optional<size_t> across_dimension(const Dims& shape);

// The index in the whole array of the window's element `at`.
Dims index_in_window(const Box& window, int64_t at);

}  // namespace shardcheck
