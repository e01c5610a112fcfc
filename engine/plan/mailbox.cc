#include "engine/plan/mailbox.h"

namespace shardcheck::plan {
namespace {

// From this size on, a message of its own costs a piece less than packing it would.
constexpr int64_t kOwnMessageBytes = int64_t{64} << 10;

}  // namespace

Mailbox::Mailbox(const Setting& setting, int staging)
    : staging_(staging),
      bytes_per_peer_(setting.staging_bytes / std::max(setting.rank_count - 1, 1)) {}

void Mailbox::add(const Region& piece, const Site& from, const Site& to) {
  Peer& peer = peers_[sending() ? to.rank : from.rank];
  const Storage& own = sending() ? from.storage : to.storage;
  const int64_t element_bytes = own.element_bytes();
  const bool needs_no_staging = piece.elements() * element_bytes >= kOwnMessageBytes &&
                                from.storage.is_contiguous(piece) &&
                                to.storage.is_contiguous(piece);
  if (needs_no_staging) {
    peer.parcels.push_back({peer.round});
    wrap(peer.parcels.back(), piece, own);
    return;
  }
  split(piece, bytes_per_peer_ / element_bytes, [&](const Region& chunk) {
    wrap(parcel_for(peer, chunk.elements() * element_bytes), chunk, own);
  });
}

Mailbox::Parcel& Mailbox::parcel_for(Peer& peer, int64_t bytes) const {
  if (peer.staged_bytes > 0 && peer.staged_bytes + bytes > bytes_per_peer_) {
    ++peer.round;
    peer.staged_bytes = 0;
    peer.shared.reset();
  }
  peer.staged_bytes += bytes;
  if (bytes < kOwnMessageBytes) {
    if (peer.shared) return peer.parcels[*peer.shared];
    peer.shared = peer.parcels.size();
  }
  peer.parcels.push_back({peer.round});
  return peer.parcels.back();
}

void Mailbox::wrap(Parcel& parcel, const Region& piece, const Storage& own) const {
  const Storage staged(piece, own.element_bytes(), {staging_, parcel.bytes});
  parcel.copies.add(piece, sending() ? own : staged, sending() ? staged : own);
  parcel.bytes += piece.elements() * own.element_bytes();
}

std::vector<Mailbox::Round> Mailbox::rounds() const {
  std::vector<Round> rounds;
  for (const auto& [rank, peer] : peers_) {
    rounds.resize(std::max(rounds.size(), peer.round + 1));
    for (const Parcel& parcel : peer.parcels) {
      Round& round = rounds[parcel.round];
      if (const auto run = parcel.copies.as_one_run()) {
        round.messages.push_back({rank, sending() ? run->from : run->to, parcel.bytes});
        continue;
      }
      const Address start{staging_, aligned(round.staged_bytes)};
      round.messages.push_back({rank, start, parcel.bytes});
      round.copies.append(parcel.copies, start);
      round.staged_bytes = start.offset_bytes + parcel.bytes;
    }
  }
  return rounds;
}

}  // namespace shardcheck::plan
