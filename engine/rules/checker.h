#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/rules/typing.h"
#include "spec/notation.h"

namespace shardcheck::rules {

// A label of spec/RULES.md. Defining one at namespace scope adds it to all_rule_labels().
class Rule {
 public:
  explicit Rule(std::string_view label);

  std::string_view label() const { return label_; }

 private:
  std::string_view label_;
};

// Keeps the rules that had a say and the first refusal. Messages are only made on a refusal, and
// show types, specs, meshes and shapes in the notation that users type.
class Checker {
 public:
  // `labels` may be null when nobody counts them.
  explicit Checker(RuleLabels* labels) : labels_(labels) {}

  void cite(const Rule& rule);

  // Always false. A rule that a release departs from is checked with this and not with `require`,
  // so that it is cited only where it makes a difference.
  template <class... Args>
  bool refuse(const Rule& rule, std::string_view format, const Args&... args) {
    if (refused()) return false;
    cite(rule);
    refusal_ = Refusal{std::string(rule.label()), message(format, args...)};
    return false;
  }

  // Returns `holds`.
  template <class... Args>
  bool require(const Rule& rule, bool holds, std::string_view format, const Args&... args) {
    cite(rule);
    return holds || refuse(rule, format, args...);
  }

  // Begins the refusal's message with its place, as in "input 'a': ". Always false.
  template <class... Args>
  bool blame(std::string_view format, const Args&... args) {
    refusal_->message.insert(0, message(format, args...) + ": ");
    return false;
  }

  bool refused() const { return refusal_.has_value(); }
  std::optional<Refusal> take_refusal() { return std::move(refusal_); }

 private:
  template <class T>
  static decltype(auto) shown(const T& value) {
    if constexpr (requires { to_text(value); }) {
      return to_text(value);
    } else {
      return (value);
    }
  }

  template <class... Args>
  [[gnu::cold]] static std::string message(std::string_view format, const Args&... args) {
    return fmt::format(fmt::runtime(format), shown(args)...);
  }

  RuleLabels* labels_;
  std::optional<Refusal> refusal_;
};

}  // namespace shardcheck::rules
