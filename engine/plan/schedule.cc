#include "engine/plan/schedule.h"

namespace shardcheck::plan {

void MessageStep::run(Backend& backend, const Memory& memory) const {
  const auto resolve = [&](const std::vector<Planned>& planned) {
    std::vector<Message> messages;
    messages.reserve(planned.size());
    for (const auto& [peer, data, bytes] : planned)
      messages.push_back({peer, memory.at(data), bytes});
    return messages;
  };
  backend.send_and_receive(resolve(sends), resolve(receives));
}

void CollectiveStep::run(Backend& backend, const Memory& memory) const {
  Collective resolved = call;
  resolved.groups = groups.get();
  resolved.from = memory.at(from);
  resolved.to = memory.at(to);
  backend.collective(resolved);
}

// Folding the upper half onto the lower takes few kernels, in an order that no rank count changes.
void FoldStep::run(Backend& backend, const Memory& memory) const {
  std::byte* first = memory.at(stack);
  const int64_t layer_bytes = layer_elements * byte_width(dtype);
  for (int64_t left = layer_count; left > 1;) {
    const int64_t folded = left / 2;
    left -= folded;
    combine(backend, reducer, dtype, first, first + (left * layer_bytes), folded * layer_elements);
  }
}

}  // namespace shardcheck::plan
