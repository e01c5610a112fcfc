#pragma once

#include "spec/answer.h"

namespace shardcheck {

// Runs another compiler's collectives on the case's inputs, on the CPU. Each does to the devices'
// buffers what its own axes say, whatever its result's sharding claims, so a wrong choice delivers
// wrong data. Only an op between uneven shardings, whose padding is not defined, goes by them.
//
// The shardings must be valid, and the program must have the case's inputs and results. The answer
// is an internal error if an op cannot give the buffers that it promises, and is skipped if one
// adds up uneven shards. The types of its values have no shardings.
Answer run_collectives(const Case& c, const CollectiveProgram& program);

}  // namespace shardcheck
