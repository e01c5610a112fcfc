#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "spec/errors.h"

namespace shardcheck::readers {

// Each fuzzer defines this. An exception that leaves it is a finding.
void try_input(std::string_view text);

// What `read` gives, or nothing if it refuses the input in the one right way.
template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace shardcheck::readers

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shardcheck::readers::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
