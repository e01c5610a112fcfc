#pragma once

#include "generators/generate.h"
#include "generators/random.h"

// The bodies of the kinds of case other than programs. With `spoiled`, a rule is likely to refuse
// them.
namespace shardcheck::gen {

LayoutCase draw_layout(Random& random, const GeneratorOptions& options, bool spoiled);
EvenExportCase draw_even_export(Random& random, const GeneratorOptions& options, bool spoiled);
ExportCallCase draw_export_call(Random& random, const GeneratorOptions& options, bool spoiled);
TreeReshardCase draw_tree_reshard(Random& random, const GeneratorOptions& options, bool spoiled);

// A valid Shardy sharding, which need not divide anything.
Sharding draw_sharding(Random& random, const Mesh& mesh, int rank);

// The kinds that the options ask for. Throws InputError if they are unusable.
std::vector<CaseKind> allowed_kinds(const GeneratorOptions& options);

// `count` cases, of which the programs share a mesh.
std::vector<Case> draw_cases(Random& random, const GeneratorOptions& options, int count);

}  // namespace shardcheck::gen
