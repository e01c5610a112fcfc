#pragma once

#include "generators/generate.h"
#include "generators/graph.h"
#include "generators/random.h"

namespace shardcheck::gen {

// Adds values for the inputs of the graph that have none.
void draw_values(Random& random, const Graph& graph, DataMode mode, ByName<Array>& values);

// The same for a case whose types are not at hand.
void draw_values(Random& random, DataMode mode, Case& c);

}  // namespace shardcheck::gen
