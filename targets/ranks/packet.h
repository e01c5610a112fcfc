#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "targets/target.h"

// What the harness and its ranks say to each other. Both ends are one build of this project.
namespace shardcheck::ranks {

enum class Say : uint8_t {
  // From the harness. Every rank answers the first three with Done, Failed or Unable.
  Start,     // texts: threads
  Run,       // a case, and whether to detail its traffic
  Time,      // a case, and the iterations
  Gathered,  // texts: by rank
  Stop,

  // From a rank.
  Gather,     // as SideChannel
  AllGather,  // as SideChannel
  Working,    // a heartbeat
  Waiting,    // a heartbeat, while it waits for the other ranks or its GPU
  Done,
  Failed,  // texts: a fault of the engine
  Unable,  // texts: what the machine lacks
};

// Arrays travel as raw bytes, since they may be gigabytes.
struct Packet {
  Say kind = Say::Done;
  std::vector<std::string> texts;
  std::vector<Array> arrays;
};

struct Request {
  Case c;
  int64_t argument = 0;
};

Packet request_packet(Say kind, const Case& c, int64_t argument);
Request read_request(const Packet& packet);
// The case of a request, as one line of JSON without its values.
const std::string& case_text(const Packet& packet);

Packet answer_packet(Answer answer);
Answer read_answer(const Packet& packet);

Packet timing_packet(const std::optional<Timing>& timing);
std::optional<Timing> read_timing(const Packet& packet);

// Carries `settings` and `ranks_share_gpu` alone.
Packet info_packet(const TargetInfo& info);
TargetInfo read_info(const Packet& packet);

}  // namespace shardcheck::ranks
