#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules/typing.h"
#include "generators/op_generator.h"
#include "generators/shrink/parts.h"
#include "generators/shrink/size.h"

namespace shardcheck::gen {

// A case with its graph. The graph's inputs are the case's array parts.
struct Analysis {
  explicit Analysis(Case analysed);

  const Case c;
  const Typing typing;
  const ByName<ArrayType> types;
  const std::vector<Input> inputs;
  const Graph graph;
};

// Stands between the steps and the caller. Each offer may cost a compile, so it passes on only
// candidates that are well formed, smaller, new, and accepted or refused as the case is.
class Shrinker {
 public:
  Shrinker(const Case& c, const std::function<bool(const Case&)>& take);

  const Case& current() const { return current_.c; }
  const Graph& graph() const { return current_.graph; }

  // Returns whether the candidate was taken. It need not have all its values, and inputs and
  // meshes that it no longer uses are removed.
  bool offer(Case candidate);
  // Whether the rules treat a well-formed candidate as they do the case.
  bool has_same_verdict(const Typing& typing) const;
  size_t offered_count() const { return offered_.size(); }

 private:
  // Without its values, which may be large.
  struct Offered {
    decltype(Case::body) body;
    size_t values_hash = 0;

    bool operator==(const Offered&) const = default;
  };

  bool is_smaller(const Analysis& candidate) const;
  bool keeps_to_traits(const Analysis& candidate) const;

  const Analysis current_;
  const Size size_;
  const std::vector<std::string> features_;
  const std::function<bool(const Case&)>& take_;
  std::vector<Offered> offered_;
};

// New sizes for the dimensions of a graph's values, by their numbers.
struct Resizing {
  static constexpr int64_t kDropped = -1;

  explicit Resizing(const Graph& graph);
  int64_t& at(const Value& value, int64_t dim) { return sizes[value.first_dim + dim]; }

  Dims sizes;
  bool keeps_last = false;  // the last values along each dimension stay, and not the first
};

// Offers `base`, which differs from the current case only in its meshes, shardings and parameters,
// with these sizes and with its ops made to fit them.
bool offer_resized(Shrinker& shrinker, const Case& base, const Resizing& resizing);

// Scales a dimension, and those linked to it that allow it, by `to` / `from`.
void scale_group(const Graph& graph, const Links& links, int group, int64_t from, int64_t to,
                 Resizing& resizing);

// What to take from a list before its items are tried singly: each half, then each quarter, down to
// sixteenths. None of a short list.
std::vector<Range> stretches_to_remove(int64_t count);

// What to take from a number that cannot be halved, so that a bound is found by bisection.
//   100: 25, 12, 6, 3, 1
Dims amounts_to_remove(int64_t number);

// The steps. Each returns whether one of its offers was taken.
bool offer_fewer_ops(Shrinker& shrinker);
bool offer_smaller_bodies(Shrinker& shrinker);
bool offer_other_cuts(Shrinker& shrinker);
bool offer_fewer_parts(Shrinker& shrinker);
bool offer_smaller_meshes(Shrinker& shrinker);
bool offer_less_sharding(Shrinker& shrinker);
bool offer_fewer_dims(Shrinker& shrinker);
bool offer_shorter_dims(Shrinker& shrinker);
bool offer_usual_layouts(Shrinker& shrinker);
bool offer_simpler_params(Shrinker& shrinker);
bool offer_simpler_dtypes(Shrinker& shrinker);
bool offer_simpler_positions(Shrinker& shrinker);
bool offer_simpler_data(Shrinker& shrinker);
bool offer_plain_names(Shrinker& shrinker);
bool offer_plain_axis_names(Shrinker& shrinker);

}  // namespace shardcheck::gen
