#pragma once

#include <forward_list>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/partition/local.h"
#include "engine/plan/exchange.h"

namespace shardcheck::partition {

// Buffers that a schedule will hold, one for each tile of a layout. Buffers are written once, so
// two of these may share a slot.
struct Tiled {
  DType dtype = DType::F32;
  const Layout* layout = nullptr;
  int slot = -1;
};

// Steps that are planned once and run any number of times. Every rank builds the same schedule,
// and does the work of the devices that it hosts.
class Schedule {
 public:
  using Work = std::function<void(const Local&)>;

  // Only running needs `arrays` to be complete. Both arguments outlive the schedule.
  Schedule(Backend& backend, const ByName<Array>& arrays) : backend_(backend), arrays_(arrays) {}

  Backend& backend() const { return backend_; }
  // Makes the layout last as long as the schedule.
  const Layout& store(Layout layout);
  // Names the exchanges that follow, in detailed traffic.
  void label(std::string_view name) { label_ = name; }

  // Splits the named array over the devices before the first run; into partial sums, if the layout
  // has several parts.
  Tiled place(const std::string& name, DType dtype, const Layout& layout);
  // The same, as a step of every run.
  Tiled put(const std::string& name, DType dtype, const Layout& layout);
  // Frees a placed array after its last use. A later run places it again.
  void donate(const Tiled& placed);
  // Holds a value from one run to the next. Any other is released when it is dead.
  void keep(const Tiled& result);

  // One exchange, with one move for each source. Each result has the tiles that its move needs.
  std::vector<Tiled> exchange(std::vector<Tiled> sources, std::vector<Move> moves);
  // Calls `work` for each device that has something to write. All layouts list the same devices.
  // Takes the dtype and layout of each result, and adds its slot.
  std::vector<Tiled> compute(std::vector<Tiled> in, std::vector<Tiled> out, Work work);

  // First uploads any placed array that is not on its devices.
  void run();

  bool hosts(const Tile& tile) const;
  const Buffers& buffers(const Tiled& kept) const { return slots_[kept.slot].buffers; }
  // Of one run, over the devices that this rank hosts.
  Traffic traffic(bool detailed) const;

 private:
  struct Slot {
    Buffers buffers;
    int last_step = -1;
    bool kept = false;
    bool placed = false;
  };
  struct Step {
    std::vector<Tiled> in;
    std::vector<Tiled> out;
    // A step with neither of these puts the array that its label names.
    std::shared_ptr<const Exchange> exchange;
    Work work;
    std::string label;
  };
  struct Input {
    std::string name;
    Tiled tiled;
  };

  Tiled add_slot(DType dtype, const Layout& layout);
  std::vector<Tiled> add_step(Step step);
  void upload_inputs();
  void upload(const std::string& name, const Tiled& to);
  void run_exchange(const Step& step);
  void run_work(const Step& step);
  void release_dead(std::span<const Tiled> values, int step);

  Backend& backend_;
  const ByName<Array>& arrays_;
  std::forward_list<Layout> layouts_;
  std::vector<Slot> slots_;
  std::vector<Step> steps_;
  std::vector<Input> inputs_;
  std::vector<View> views_;
  std::string label_;
  int64_t largest_buffer_bytes_ = 0;
};

}  // namespace shardcheck::partition
