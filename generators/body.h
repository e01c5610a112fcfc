#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/op_generator.h"

// How a body is drawn: as a program of its own, whose new inputs then become operands of the op or
// stay outer values that the body reads.
namespace shardcheck::gen {

// The ops for bodies: those that the options allow, and others if that leaves none that is plain.
OpDeck body_ops(const GeneratorOptions& options, const Mesh& mesh,
                const std::vector<std::string_view>& allowed);

// Whether the op fits where the draft is.
bool may_nest(const Draft& draft);

// A draft of the body of `outer.op`, which has its first operand. No op in it will name the
// `hidden` axes. If the rules already refuse the op, the body can only be left empty.
Draft open_body(Draft& outer, const Axes& hidden = {});

// Appends a few ops.
void fill_body(Draft& body);

// Appends an op on the value, unless the rules refuse it. `draw` adds all but the first operand.
bool try_on(Draft& body, const std::string& value, std::string_view op,
            const std::function<void(Draft&)>& draw);

// The results that no op of the body reads, or the first operand if it has no ops.
std::vector<std::string> loose_ends(const Draft& outer, const Draft& body);

// Gives the op its body. `lift` turns the type of one of the body's inputs into that of an operand,
// or returns false to leave it an outer value.
void close_body(Draft& outer, Draft& body, const std::function<bool(Input& input)>& lift);

// Adds "nested" if the body has an op with a body.
void describe_body(const Site& site, Traits& traits);

}  // namespace shardcheck::gen
