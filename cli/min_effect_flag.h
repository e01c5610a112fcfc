#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "cli/command.h"
#include "spec/errors.h"
#include "spec/numbers.h"

namespace shardcheck {

// --min-effect 5%, or 0.05.
class MinEffectFlag {
 public:
  void declare(Flags& flags) {
    flags.add("--min-effect", text_, "The least change in time that matters");
  }

  double fraction() const {
    const bool is_percent = text_.ends_with('%');
    const std::optional<double> value = parse_real(text_.substr(0, text_.size() - is_percent));
    // A bare 5 could mean 5% or 500%.
    if (!value || !std::isfinite(*value) || *value < 0 || (!is_percent && *value >= 1)) {
      bad_input("--min-effect takes a share such as 5% or 0.05, not '{}'", text_);
    }
    return is_percent ? *value / 100 : *value;
  }

 private:
  std::string text_ = "5%";
};

}  // namespace shardcheck
