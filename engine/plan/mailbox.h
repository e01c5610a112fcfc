#pragma once

#include <map>
#include <vector>

#include "engine/plan/schedule.h"

namespace shardcheck::plan {

// Gathers the pieces that go one way between this rank and its peers into messages, and the
// messages into rounds that fit the staging buffer. A sender and a receiver that add the same
// pieces in the same order agree on both, without knowing of any other rank's traffic.
class Mailbox {
 public:
  // `staging` is kSendStaging or kReceiveStaging.
  Mailbox(const Setting& setting, int staging);

  void add(const Region& piece, const Site& from, const Site& to);

  struct Round {
    std::vector<MessageStep::Planned> messages;
    CopyList copies;  // that pack or unpack them
    int64_t staged_bytes = 0;
  };
  std::vector<Round> rounds() const;

 private:
  struct Parcel {
    size_t round = 0;
    int64_t bytes = 0;
    CopyList copies;  // as if it began the staging buffer
  };

  struct Peer {
    std::vector<Parcel> parcels;
    size_t round = 0;
    int64_t staged_bytes = 0;      // in this round
    std::optional<size_t> shared;  // the parcel of this round's small pieces
  };

  bool sending() const { return staging_ == kSendStaging; }
  Parcel& parcel_for(Peer& peer, int64_t bytes) const;
  void wrap(Parcel& parcel, const Region& piece, const Storage& own) const;

  int staging_;
  int64_t bytes_per_peer_;  // of the staging buffer
  std::map<int, Peer> peers_;
};

}  // namespace shardcheck::plan
