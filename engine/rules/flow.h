#pragma once

#include "engine/rules/checker.h"

namespace shardcheck::rules {

// The rules about what a value depends on, which its type does not show: the axes that it varies
// over, the batches that it belongs to, and whether a gradient passes through it. `op` stands in no
// body, and is already typed. False after a refusal.
bool check_flow(const Op& op, const Mesh& mesh, const ByName<ArrayType>& visible,
                const ByName<BodyTypes>& bodies, Checker& check);

}  // namespace shardcheck::rules
