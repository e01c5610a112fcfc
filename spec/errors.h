#pragma once

#include <fmt/core.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace shardcheck {

// Bad usage or input: exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The run cannot be made, or would prove nothing: exit status 3.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The spec's answer to a well-formed case that breaks a numbered rule.
struct Refusal {
  std::string rule;     // "conv.C2"
  std::string message;  // the offending values and a way forward
};

template <class... Args>
[[noreturn]] void bad_input(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void cannot_run(fmt::format_string<Args...> format, Args&&... args) {
  throw CannotRun(fmt::format(format, std::forward<Args>(args)...));
}

// Throws "unknown op 'ad'; did you mean 'add'?", listing the valid names when none is near.
[[noreturn]] void unknown_name(std::string_view what, std::string_view name,
                               std::span<const std::string_view> valid);

[[noreturn]] void broken_invariant(const char* condition, const char* file, int line);

}  // namespace shardcheck

// On in every build. Throws std::logic_error, so that a fuzz run can shrink our own bugs too.
#define SHARDCHECK_ASSERT(condition) \
  ((condition) ? void() : ::shardcheck::broken_invariant(#condition, __FILE__, __LINE__))
