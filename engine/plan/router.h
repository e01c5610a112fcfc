#pragma once

#include <array>
#include <span>

#include "engine/plan/cells.h"
#include "engine/plan/mailbox.h"

namespace shardcheck::plan {

// Decides where each needed byte comes from. Every rank routes the same needs in the same order,
// and works out only the pieces that it sends or receives.
class Router {
 public:
  // Routers with different `seed`s begin with different replicas.
  Router(const Setting& setting, Schedule& schedule, int seed = 0);

  // Fills `needs` from `has`. What two needs of a device share is fetched once.
  void route(std::span<const Site> has, std::span<const Site> needs);
  // The same, where no needs of one device overlap.
  void route_disjoint(const Cells& has, std::span<const Site> needs);

  // Adds the steps of all that was routed to the schedule.
  void finish();

 private:
  std::vector<Site> without_overlaps(std::span<const Site> needs);
  void deliver(const Region& piece, const Site& from, const Site& to);

  int rank_;
  int seed_;
  Schedule* schedule_;
  // How many arrays of each power of two in size were routed. Each begins one replica further on,
  // so that a tree's large leaves do not all come from the first.
  std::array<uint8_t, 64> routed_by_size_{};
  CopyList local_;
  Mailbox sends_;
  Mailbox receives_;
  CopyList repeats_;  // from one need of a device to another
};

}  // namespace shardcheck::plan
