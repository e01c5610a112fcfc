#include "engine/rules/op_rule.h"

namespace shardcheck::rules {
namespace {

const Rule kFftIsEven("fft.C1");
const Rule kFft("fft.R1");

void type_fft(OpSite& site) { site.forward_resized(kFft, kFftIsEven, site.operand()); }

const OpRules::Add kFftOp({"fft"}, {type_fft, Takes::ReducedAndUnreduced});

}  // namespace
}  // namespace shardcheck::rules
