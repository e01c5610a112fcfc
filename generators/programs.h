#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "generators/op_generator.h"

namespace shardcheck::gen {

// The ops that the options allow. Throws InputError for an unknown name, or if none is left.
std::vector<std::string_view> allowed_ops(const GeneratorOptions& options);

// Draws programs on one mesh, leaning towards the ops, traits and refusals not yet drawn.
class ProgramSource {
 public:
  ProgramSource(Random& random, const GeneratorOptions& options, Mesh mesh,
                const std::vector<std::string_view>& ops);

  // A program case with its values.
  Case next();

  // Appends an op that the rules accept, unless none can be found. Returns whether they do.
  bool append_accepted(Draft& draft, const DraftStyle& style) {
    return append_accepted(draft, style, deal(draft));
  }

 private:
  struct Candidate {
    std::string_view name;
    const OpGenerator* generator = nullptr;
    uint64_t traits_drawn = 0;
  };

  Candidate& deal(const Draft& draft);
  bool append_accepted(Draft& draft, const DraftStyle& style, Candidate& candidate);
  Candidate* find_candidate(std::string_view name);
  bool has_new_trait(const Draft& draft, Candidate& candidate);
  void append_uneven_constraint(Draft& draft, const DraftStyle& style);
  void append_near_miss(Draft& draft, const DraftStyle& style);
  void pin_result(Draft& draft);
  void choose_results(ProgramCase& program);

  Random& random_;
  const GeneratorOptions& options_;
  Mesh mesh_;
  OpDeck body_ops_;
  std::vector<Candidate> candidates_;
  // Each candidate as often as its weight. Dealing without putting back evens out a block.
  std::vector<int> deck_;
  size_t dealt_ = 0;
  std::vector<std::string> refusals_drawn_;
};

}  // namespace shardcheck::gen
