#include <fmt/core.h>
#include <nccl.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>
#include <vector>

#include "engine/backends/backend.h"
#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/nccl/double/double.h"
#include "engine/backends/testing/post.h"

struct ncclComm {
  std::string name;          // the same on all its ranks
  std::vector<int> members;  // their ranks in the world
  int rank = 0;
  int splits = 0;
  int queued = 0;
  ncclResult_t error = ncclSuccess;
};

namespace shardcheck::gpu_double {
namespace {

using Clock = std::chrono::steady_clock;
using test::Post;

std::optional<Post> post;
int world_rank = -1;
std::set<ncclComm_t> communicators;

// NCCL reads it at its first call, and never again.
const std::string& host_id() {
  const char* text = std::getenv("NCCL_HOSTID");
  const std::string now = text == nullptr ? "" : text;
  static const std::string first = now;
  require(now == first, "NCCL_HOSTID was set after the first call");
  require(std::getenv("NCCL_COMM_ID") == nullptr, "NCCL_COMM_ID overrides the unique id");
  return first;
}

// One call, as this rank and each of its peers see it. Every call trades a letter with each peer,
// on one channel for all communicators, so any difference in order or arguments shows.
class Meeting {
 public:
  // The peer's letter must have the heading `expected`.
  void add(int peer, const std::string& heading, const std::string& body, std::string expected) {
    post->send(peer, heading + "\n" + body);
    awaited_[peer] = std::move(expected);
  }

  bool is_complete() {
    for (const auto& [peer, expected] : awaited_) {
      if (bodies_.contains(peer)) continue;
      const std::optional<std::string> letter = post->try_receive(peer);
      if (!letter) {
        require(Clock::now() < deadline_, fmt::format("a hang: no peer came to {}", expected));
        return false;
      }
      const std::string heading = letter->substr(0, letter->find('\n'));
      require(heading == expected, fmt::format("calls differ: {}, and {}", expected, heading));
      bodies_[peer] = letter->substr(heading.size() + 1);
    }
    return true;
  }

  const std::string& body(int peer) const { return bodies_.at(peer); }

 private:
  std::map<int, std::string> awaited_;
  std::map<int, std::string> bodies_;
  Clock::time_point deadline_ =
      Clock::now() + std::chrono::milliseconds(setting("DOUBLE_PATIENCE_MS", 30'000));
};

// Blocks, as initialising and splitting do.
std::vector<std::string> meet_now(const std::vector<int>& members, const std::string& heading,
                                  const std::string& body) {
  Meeting meeting;
  for (const int member : members) meeting.add(member, heading, body, heading);
  while (!meeting.is_complete()) {
  }
  std::vector<std::string> bodies;
  for (const int member : members) bodies.push_back(meeting.body(member));
  return bodies;
}

void require_communicator(ncclComm_t comm) {
  require(communicators.contains(comm), "not a live communicator");
}

// `begin` and `finish` run when the stream reaches the call.
void enqueue_meeting(ncclComm_t comm, cudaStream_t stream, std::function<void(Meeting&)> begin,
                     std::function<void(const Meeting&)> finish) {
  ++comm->queued;
  enqueue(stream, [comm, begin = std::move(begin), finish = std::move(finish),
                   meeting = std::optional<Meeting>()]() mutable {
    if (!meeting) begin(meeting.emplace());
    if (comm->error != ncclSuccess || !meeting->is_complete()) return false;
    finish(*meeting);
    --comm->queued;
    return true;
  });
}

DType dtype_of(ncclDataType_t type) {
  // In the order of ncclDataType_t.
  constexpr std::array kDTypes{DType::I8,  DType::U8,  DType::I32, DType::U32, DType::I64,
                               DType::U64, DType::F16, DType::F32, DType::F64, DType::BF16};
  require(type < std::ssize(kDTypes), "a type that not every GPU has");
  return kDTypes[type];
}

Reducer reducer_of(ncclRedOp_t op, DType dtype) {
  if (op == ncclSum) return Reducer::Sum;
  require(op == ncclMax || op == ncclMin, "an operation that the engine has no use for");
  require(!is_float(dtype), "float min and max discard NaN");
  return op == ncclMax ? Reducer::Max : Reducer::Min;
}

struct Call {
  const char* name;
  const void* source;
  void* destination;
  size_t count;
  ncclDataType_t type;
  bool scatters;                  // each rank gets a block of its own
  std::optional<ncclRedOp_t> op;  // without it, the blocks are laid side by side

  const char* from() const { return static_cast<const char*>(source); }
  char* to() const { return static_cast<char*>(destination); }
};

void require_buffers(const Call& call, const ncclComm& comm, size_t block) {
  const size_t from_bytes = block * (call.scatters ? comm.members.size() : 1);
  const size_t to_bytes = block * (call.op ? 1 : comm.members.size());
  require_device_memory(call.from(), from_bytes);
  require_device_memory(call.to(), to_bytes);
  if (call.from() + from_bytes <= call.to() || call.to() + to_bytes <= call.from()) return;
  require(call.op || !call.scatters, "an all-to-all in place");
  const size_t own = comm.rank * block;
  require(call.from() + (call.scatters ? own : 0) == call.to() + (call.op ? 0 : own),
          "buffers overlap, but not as in-place calls must");
}

ncclResult_t collective(const Call& call, ncclComm_t comm, cudaStream_t stream) {
  require_communicator(comm);
  if (call.count == 0) return ncclSuccess;
  const DType dtype = dtype_of(call.type);
  const Reducer reducer = reducer_of(call.op.value_or(ncclSum), dtype);
  const size_t block = call.count * byte_width(dtype);
  require_buffers(call, *comm, block);
  const std::string heading = fmt::format("{} of {} {}, op {}, on {}", call.name, call.count,
                                          short_name(dtype), static_cast<int>(reducer), comm->name);
  const auto begin = [=](Meeting& meeting) {
    if (world_rank == 1 && block == setting("DOUBLE_FAILING_BYTES", -1)) {
      comm->error = ncclRemoteError;
      return;
    }
    for (size_t i = 0; i < comm->members.size(); ++i) {
      const std::string body(call.from() + (call.scatters ? i * block : 0), block);
      meeting.add(comm->members[i], heading, body, heading);
    }
  };
  enqueue_meeting(comm, stream, begin, [=](const Meeting& meeting) {
    static const std::unique_ptr<Backend> host = make_cpu_backend();
    for (size_t i = 0; i < comm->members.size(); ++i) {
      const char* body = meeting.body(comm->members[i]).data();
      if (call.op && i > 0) {
        combine(*host, reducer, dtype, reinterpret_cast<std::byte*>(call.to()),
                reinterpret_cast<const std::byte*>(body), static_cast<int64_t>(call.count));
      } else {
        std::memcpy(call.to() + i * block, body, block);
      }
    }
  });
  return ncclSuccess;
}

// The sends, or the receives, of a group with one peer.
struct Messages {
  std::string counts;
  std::vector<std::span<char>> buffers;
};

struct Group {
  int depth = 0;
  ncclComm_t comm = nullptr;
  cudaStream_t stream = nullptr;
  std::map<int, std::array<Messages, 2>> by_peer;  // sends, receives
} group;

ncclResult_t add_to_group(int side, void* data, size_t count, ncclDataType_t type, int peer,
                          ncclComm_t comm, cudaStream_t stream) {
  require_communicator(comm);
  require_stream(stream);
  require(group.depth > 0, "a send or receive outside a group");
  require(group.comm == nullptr || group.comm == comm, "two communicators in a group");
  require(peer >= 0 && peer < std::ssize(comm->members), "no such peer");
  const size_t bytes = count * byte_width(dtype_of(type));
  require_device_memory(data, bytes);
  group.comm = comm;
  group.stream = stream;
  Messages& messages = group.by_peer[comm->members[peer]][side];
  messages.counts += fmt::format(" {} {}", count, short_name(dtype_of(type)));
  messages.buffers.emplace_back(static_cast<char*>(data), bytes);
  return ncclSuccess;
}

void enqueue_group(const Group& closed) {
  if (const auto own = closed.by_peer.find(world_rank); own != closed.by_peer.end()) {
    require(own->second[0].counts == own->second[1].counts, "a self-send without its receive");
  }
  const auto begin = [closed](Meeting& meeting) {
    const auto heading = [&](const Messages& out, const Messages& in) {
      return fmt::format("sends{} and receives{} on {}", out.counts, in.counts, closed.comm->name);
    };
    for (const auto& [peer, sides] : closed.by_peer) {
      std::string body;
      for (const std::span<char> sent : sides[0].buffers) body.append(sent.begin(), sent.end());
      meeting.add(peer, heading(sides[0], sides[1]), body, heading(sides[1], sides[0]));
    }
  };
  enqueue_meeting(closed.comm, closed.stream, begin, [closed](const Meeting& meeting) {
    for (const auto& [peer, sides] : closed.by_peer) {
      size_t offset = 0;
      for (const std::span<char> received : sides[1].buffers) {
        offset += meeting.body(peer).copy(received.data(), received.size(), offset);
      }
    }
  });
}

}  // namespace

bool is_group_open() { return group.depth > 0; }

}  // namespace shardcheck::gpu_double

using namespace shardcheck::gpu_double;

const char* ncclGetErrorString(ncclResult_t /*result*/) { return "remote process exited"; }
const char* ncclGetLastError(ncclComm_t /*comm*/) { return ""; }

ncclResult_t ncclGetVersion(int* version) {
  *version = NCCL_VERSION_CODE;
  return ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  host_id();
  *id = {};
  shardcheck::test::Post::new_address().copy(id->internal, sizeof id->internal - 1);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int rank_count, ncclUniqueId id, int rank) {
  require(!post, "a second rank in one process");
  require(id.internal[0] == '/', "not an id from ncclGetUniqueId");
  post.emplace(id.internal, rank);
  world_rank = rank;
  std::vector<int> members;
  for (int member = 0; member < rank_count; ++member) members.push_back(member);
  const std::vector<std::string> gpus = meet_now(members, fmt::format("a world of {}", rank_count),
                                                 fmt::format("{} {}", host_id(), current_device()));
  require(std::set(gpus.begin(), gpus.end()).size() == gpus.size(), "two ranks on a host's GPU");
  *comm = *communicators.insert(new ncclComm{"world", members, rank}).first;
  return ncclSuccess;
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t* child,
                           ncclConfig_t* config) {
  require_communicator(comm);
  require(comm->queued == 0, "splitting a busy communicator");
  require(config == nullptr || config->blocking != 0, "a non-blocking split returns too early");
  const std::string name = fmt::format("{}/{}", comm->name, comm->splits++);
  const std::vector<std::string> choices =
      meet_now(comm->members, "the split " + name, fmt::format("{} {}", color, key));
  std::multimap<int, int> by_key;
  for (size_t i = 0; i < choices.size(); ++i) {
    size_t end = 0;
    if (std::stoi(choices[i], &end) != color) continue;
    by_key.emplace(std::stoi(choices[i].substr(end)), comm->members[i]);
  }
  *child = *communicators.insert(new ncclComm{name}).first;
  for (const auto& [ignored, member] : by_key) {
    if (member == world_rank) (*child)->rank = static_cast<int>((*child)->members.size());
    (*child)->members.push_back(member);
  }
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  require_communicator(comm);
  require(comm->queued == 0, "destroying a busy communicator");
  communicators.erase(comm);
  delete comm;
  return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t /*comm*/) { misuse("aborting a blocking communicator"); }

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* error) {
  require_communicator(comm);
  *error = comm->error;
  return ncclSuccess;
}

ncclResult_t ncclGroupStart() {
  ++group.depth;
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
  require(group.depth > 0, "no group is open");
  if (--group.depth == 0 && group.comm != nullptr) enqueue_group(std::exchange(group, {}));
  return ncclSuccess;
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return add_to_group(0, const_cast<void*>(from), count, type, peer, comm, stream);
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return add_to_group(1, to, count, type, peer, comm, stream);
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
  return collective({"all-gather", from, to, count, type, false}, comm, stream);
}

extern "C" ncclResult_t ncclAlltoAll(const void* from, void* to, size_t count, ncclDataType_t type,
                                     ncclComm_t comm, cudaStream_t stream) {
  return collective({"all-to-all", from, to, count, type, true}, comm, stream);
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return collective({"all-reduce", from, to, count, type, false, op}, comm, stream);
}

ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return collective({"reduce-scatter", from, to, count, type, true, op}, comm, stream);
}
