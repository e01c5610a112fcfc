#pragma once

#include <cstddef>
#include <cstdint>

#include "spec/dtype.h"

namespace shardcheck {

class Backend;

// Max and Min keep NaN. On bool, Sum and Max are "or", and Min is "and".
enum class Reducer : uint8_t { Sum, Max, Min };

// into[i] = reducer(into[i], from[i]), on dense back-end memory.
void combine(Backend& backend, Reducer reducer, DType dtype, std::byte* into, const std::byte* from,
             int64_t count);

}  // namespace shardcheck
