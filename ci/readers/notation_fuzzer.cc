#include "ci/readers/fuzzer.h"
#include "spec/notation.h"

namespace shardcheck::readers {
namespace {

template <class Parse>
void check_round_trip(std::string_view text, const Parse& parse) {
  const auto value = unless_refused([&] { return parse(text); });
  if (value) SHARDCHECK_ASSERT(parse(to_text(*value)) == *value);
}

}  // namespace

void try_input(std::string_view text) {
  check_round_trip(text, [](std::string_view mesh) { return parse_mesh(mesh); });
  check_round_trip(text, [](std::string_view type) { return parse_type(type); });
  check_round_trip(text, parse_spec);
  check_round_trip(text, parse_sharding);
}

}  // namespace shardcheck::readers
