#pragma once

#include "engine/rules/op_rule.h"

// Rules about unreduced and reduced axes that several families of ops share.
namespace shardcheck::rules {

// Of two operands, a scalar beside a reduced one is seen as reduced too. False after a refusal.
bool reduce_scalar_operand(OpSite& site);

// Refuses operands that `takes` leaves out. False after a refusal.
bool check_operand_sums(OpSite& site, Takes takes);

// An operand that chooses elements must be known in full.
void check_index_is_whole(OpSite& site, const ArrayType& index);

// Refuses an unplaced operand, from `first` on, that would become part of an unreduced result.
void check_no_host_summand(OpSite& site, size_t first = 0);

// Cites the rules by which the result kept an operand's unreduced or reduced axes.
void cite_kept_sums(OpSite& site);

}  // namespace shardcheck::rules
