#include "engine/partition/schedule.h"

#include <algorithm>

namespace shardcheck::partition {

const Layout& Schedule::store(Layout layout) { return layouts_.emplace_front(std::move(layout)); }

Tiled Schedule::place(const std::string& name, DType dtype, const Layout& layout) {
  const Tiled tiled = add_slot(dtype, layout);
  slots_[tiled.slot].placed = true;
  inputs_.push_back({name, tiled});
  return tiled;
}

Tiled Schedule::put(const std::string& name, DType dtype, const Layout& layout) {
  return add_step({.out = {{dtype, &layout}}, .label = name})[0];
}

void Schedule::donate(const Tiled& placed) { slots_[placed.slot].placed = false; }

void Schedule::keep(const Tiled& result) { slots_[result.slot].kept = true; }

std::vector<Tiled> Schedule::exchange(std::vector<Tiled> sources, std::vector<Move> moves) {
  Step step{.in = std::move(sources), .label = label_};
  for (const Move& move : moves) step.out.push_back({move.dtype, &store(move.needs)});
  step.exchange = plan_exchange(backend_, std::move(moves));
  return add_step(std::move(step));
}

std::vector<Tiled> Schedule::compute(std::vector<Tiled> in, std::vector<Tiled> out, Work work) {
  return add_step({.in = std::move(in), .out = std::move(out), .work = std::move(work)});
}

Tiled Schedule::add_slot(DType dtype, const Layout& layout) {
  for (const Tile& tile : layout) {
    const int64_t bytes = element_count(tile.box) * byte_width(dtype);
    largest_buffer_bytes_ = std::max(largest_buffer_bytes_, bytes);
  }
  slots_.emplace_back();
  return {dtype, &layout, static_cast<int>(slots_.size()) - 1};
}

std::vector<Tiled> Schedule::add_step(Step step) {
  const int index = static_cast<int>(steps_.size());
  for (const Tiled& in : step.in) slots_[in.slot].last_step = index;
  for (Tiled& out : step.out) {
    out = add_slot(out.dtype, *out.layout);
    slots_[out.slot].last_step = index;
  }
  return steps_.emplace_back(std::move(step)).out;
}

bool Schedule::hosts(const Tile& tile) const {
  return rank_of_device(tile.device, backend_.rank_count()) == backend_.rank();
}

void Schedule::upload(const std::string& name, const Tiled& to) {
  const Array& whole = arrays_.at(name);
  const Layout& layout = *to.layout;
  int parts = 1;
  for (const Tile& tile : layout) parts = std::max(parts, tile.part + 1);
  Buffers& buffers = slots_[to.slot].buffers;
  buffers.resize(layout.size());
  for (int part = 0; part < parts; ++part) {
    const Array summand = partial_sum(whole, part, parts);
    for (size_t i = 0; i < layout.size(); ++i) {
      if (layout[i].part != part || !hosts(layout[i])) continue;
      const Array shard = summand.slice(layout[i].box);
      buffers[i] = backend_.allocate(std::ssize(shard.bytes()));
      if (shard.size() > 0) backend_.upload(buffers[i].get(), shard.bytes());
    }
  }
}

void Schedule::upload_inputs() {
  for (const Input& input : inputs_) {
    if (buffers(input.tiled).empty()) upload(input.name, input.tiled);
  }
}

void Schedule::run() {
  // The last run's results go first, so that this one can use their memory.
  for (Slot& slot : slots_) {
    if (slot.kept && !slot.placed) slot.buffers.clear();
  }
  upload_inputs();
  for (int index = 0; index < std::ssize(steps_); ++index) {
    const Step& step = steps_[index];
    if (step.exchange != nullptr) {
      run_exchange(step);
    } else if (step.work) {
      run_work(step);
    } else {
      upload(step.label, step.out[0]);
    }
    release_dead(step.in, index);
    release_dead(step.out, index);
  }
}

void Schedule::run_exchange(const Step& step) {
  std::vector<Buffers> results;
  if (step.in.size() == 1) {
    results = step.exchange->run(backend_, {&buffers(step.in[0]), 1});
  } else {
    std::vector<Buffers> sources;
    sources.reserve(step.in.size());
    for (const Tiled& in : step.in) sources.push_back(buffers(in));
    results = step.exchange->run(backend_, sources);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    slots_[step.out[i].slot].buffers = std::move(results[i]);
  }
}

void Schedule::run_work(const Step& step) {
  const Layout& devices = *step.out[0].layout;
  for (const Tiled& out : step.out) slots_[out.slot].buffers.resize(devices.size());
  for (int position = 0; position < std::ssize(devices); ++position) {
    if (!hosts(devices[position])) continue;
    const auto add_view = [&](const Tiled& value) {
      views_.emplace_back(Elements{buffers(value)[position].get(), value.dtype},
                          (*value.layout)[position].box);
    };
    views_.clear();
    for (const Tiled& in : step.in) add_view(in);
    int64_t written = 0;
    for (const Tiled& out : step.out) {
      const int64_t count = element_count((*out.layout)[position].box);
      slots_[out.slot].buffers[position] = backend_.allocate(count * byte_width(out.dtype));
      written += count;
      add_view(out);
    }
    if (written == 0) continue;
    const std::span<const View> views = views_;
    step.work({backend_, position, views.first(step.in.size()), views.last(step.out.size())});
  }
}

void Schedule::release_dead(std::span<const Tiled> values, int step) {
  for (const Tiled& value : values) {
    Slot& slot = slots_[value.slot];
    if (slot.last_step == step && !slot.kept && !slot.placed) slot.buffers.clear();
  }
}

Traffic Schedule::traffic(bool detailed) const {
  Traffic traffic;
  for (const Step& step : steps_) {
    if (step.exchange == nullptr) continue;
    const size_t earlier = traffic.steps.size();
    step.exchange->add_traffic(traffic, detailed);
    for (size_t i = earlier; i < traffic.steps.size(); ++i) traffic.steps[i].op = step.label;
  }
  traffic.largest_buffer_bytes = std::max(traffic.largest_buffer_bytes, largest_buffer_bytes_);
  return traffic;
}

}  // namespace shardcheck::partition
