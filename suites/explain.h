#pragma once

#include "reports/explain/explanation.h"
#include "spec/case.h"

namespace shardcheck {

// What the rules and the reference engine make of a well-formed case.
Explanation explain(const Case& c);

}  // namespace shardcheck
