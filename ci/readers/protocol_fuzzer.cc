#include <nlohmann/json.hpp>

#include "ci/readers/fuzzer.h"
#include "targets/wire.h"

namespace shardcheck::readers {

void try_input(std::string_view text) {
  const auto json = unless_refused([&] { return wire::from_frame(text); });
  if (!json) return;
  unless_refused([&] { return wire::timing_from_json(*json); });
  const auto answer = unless_refused([&] { return wire::answer_from_json(*json); });
  if (!answer) return;
  const std::string frame = wire::answer_to_frame(*answer);
  SHARDCHECK_ASSERT(wire::answer_to_frame(wire::answer_from_frame(frame)) == frame);
}

}  // namespace shardcheck::readers
