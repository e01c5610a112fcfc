#include "targets/ranks/serve.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "engine/engine.h"
#include "spec/errors.h"
#include "targets/engine/forwarding_backend.h"
#include "targets/engine/time_case.h"
#include "targets/ranks/rendezvous.h"

namespace shardcheck::ranks {
namespace {

constexpr int kCannotRunStatus = 3;
constexpr double kHeartbeatSeconds = 0.05;

// The rank's end of its connection. A thread of its own sends heartbeats and ends the process when
// the harness hangs up, since the main thread may be stuck in a collective.
class Harness : public SideChannel {
 public:
  Harness(const std::string& invitation, int rank)
      : rank_(rank),
        connection_(accept_invitation(invitation, rank)),
        watcher_([this] { watch(); }) {}

  ~Harness() override {
    is_leaving_ = true;
    shutdown(connection_.fd(), SHUT_RD);
    watcher_.join();
  }

  int rank() const override { return rank_; }

  std::vector<std::string> gather(std::string bytes) override {
    return meet(Say::Gather, std::move(bytes));
  }
  std::vector<std::string> all_gather(std::string bytes) override {
    return meet(Say::AllGather, std::move(bytes));
  }

  Packet next_request() {
    becomes_ready(connection_.fd(), POLLIN, Deadline::max());
    is_busy_ = true;
    return receive();
  }

  void reply(const Packet& packet) {
    send(packet);
    is_busy_ = false;
  }

  // Runs `call`, with heartbeats that say whether this rank is waiting for others meanwhile.
  template <class Call>
  auto during(bool is_waiting, const Call& call) {
    struct Restore {
      std::atomic<bool>& flag;
      bool value;
      ~Restore() { flag.store(value, std::memory_order_relaxed); }
    } const restore{is_waiting_, is_waiting_.exchange(is_waiting, std::memory_order_relaxed)};
    return call();
  }

 private:
  std::vector<std::string> meet(Say kind, std::string bytes) {
    Packet packet{kind};
    packet.texts.push_back(std::move(bytes));
    return during(true, [&] {
      send(packet);
      return receive().texts;
    });
  }

  void send(const Packet& packet) {
    const std::scoped_lock lock(sending_);
    try {
      connection_.send(packet, Deadline::max());
    } catch (const ConnectionLost&) {
      _exit(kCannotRunStatus);
    }
  }

  Packet receive() {
    try {
      return connection_.receive(Deadline::max());
    } catch (const ConnectionLost&) {
      _exit(kCannotRunStatus);
    }
  }

  void watch() {
    while (!becomes_ready(connection_.fd(), POLLRDHUP, deadline_after(kHeartbeatSeconds))) {
      if (is_busy_) send({is_waiting_ ? Say::Waiting : Say::Working});
    }
    if (!is_leaving_) _exit(kCannotRunStatus);
  }

  int rank_;
  Connection connection_;
  std::mutex sending_;
  std::atomic<bool> is_busy_ = false;
  std::atomic<bool> is_waiting_ = false;
  std::atomic<bool> is_leaving_ = false;
  std::thread watcher_;
};

// Marks the calls that can wait for another rank.
class WatchedBackend : public ForwardingBackend {
 public:
  WatchedBackend(Backend& inner, Harness& harness) : ForwardingBackend(inner), harness_(harness) {}

  void upload(std::byte* to, std::span<const std::byte> from) override {
    harness_.during(true, [&] { ForwardingBackend::upload(to, from); });
  }
  void download(std::span<std::byte> to, const std::byte* from) override {
    harness_.during(true, [&] { ForwardingBackend::download(to, from); });
  }
  void send_and_receive(std::span<const Message> sends,
                        std::span<const Message> receives) override {
    harness_.during(true, [&] { ForwardingBackend::send_and_receive(sends, receives); });
  }
  void collective(const Collective& call) override {
    harness_.during(true, [&] { ForwardingBackend::collective(call); });
  }
  void synchronize() override {
    harness_.during(true, [&] { ForwardingBackend::synchronize(); });
  }
  std::vector<std::string> gather(std::string bytes) override {
    return harness_.during(true, [&] { return ForwardingBackend::gather(std::move(bytes)); });
  }
  double time(const std::function<void()>& queue_work) override {
    const auto working = [&] { harness_.during(false, queue_work); };
    return harness_.during(true, [&] { return ForwardingBackend::time(working); });
  }

 private:
  Harness& harness_;
};

class Server {
 public:
  Server(Harness& harness, const MakeBackend& make_backend)
      : harness_(harness), make_backend_(make_backend) {}

  Packet reply_to(const Packet& request) {
    try {
      if (request.kind == Say::Start) return start(std::stoi(request.texts.at(0)));
      return run(request.kind, read_request(request));
    } catch (const CannotRun& error) {
      return {Say::Unable, {error.what()}};
    } catch (const std::bad_alloc&) {
      return {Say::Unable, {"the engine ran out of memory"}};
    } catch (const std::exception& error) {
      return {Say::Failed, {error.what()}};
    }
  }

 private:
  Packet start(int threads) {
    JoinedBackend joined = make_backend_(harness_, threads);
    backend_ = std::move(joined.backend);
    TargetInfo info;
    info.settings.insert(joined.facts.begin(), joined.facts.end());
    info.ranks_share_gpu = joined.ranks_share_gpu;
    return info_packet(info);
  }

  Packet run(Say kind, const Request& request) {
    WatchedBackend backend(*backend_, harness_);
    if (kind == Say::Time) return timing_packet(time_case(backend, request.c, request.argument));
    Answer answer = run_case(backend, request.c, request.argument != 0);
    // Work that no result needed can fail too, and must not be blamed on the next case.
    backend.synchronize();
    return backend.rank() == 0 ? answer_packet(std::move(answer)) : Packet{};
  }

  Harness& harness_;
  const MakeBackend& make_backend_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace

void serve(int rank, const MakeBackend& make_backend) {
  // Libraries log to standard output, which nobody reads: they would block once its pipe is full.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const char* invitation = std::getenv(kInvitationVariable);
  Harness harness(invitation == nullptr ? "" : invitation, rank);
  Server server(harness, make_backend);
  while (true) {
    const Packet request = harness.next_request();
    if (request.kind == Say::Stop) return;
    harness.reply(server.reply_to(request));
  }
}

int run_rank_program(int argc, char** argv,
                     const std::function<void(std::span<const std::string>)>& run) {
  try {
    run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return kCannotRunStatus;
  }
}

}  // namespace shardcheck::ranks
