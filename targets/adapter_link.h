#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "targets/child_process.h"
#include "targets/target.h"
#include "targets/wire.h"

namespace shardcheck {

inline constexpr int kProtocolVersion = 1;

// How to start an adapter.
struct AdapterCommand {
  std::vector<std::string> argv;
  std::string remedy;  // what to do if it does not start
};

// The adapter died or fell silent in the middle of a request.
struct AdapterLost : std::runtime_error {
  AdapterLost(Outcome how, const std::string& message) : runtime_error(message), outcome(how) {}

  Outcome outcome;  // Crashed or Hung
};

// The conversation with one adapter: its handshake, its deadlines, and bringing it back to life.
// An adapter that breaks the protocol is killed, and the call throws CannotRun.
class AdapterLink {
 public:
  AdapterLink(AdapterCommand command, TargetOptions options);

  const TargetInfo& info() const { return info_; }
  bool takes(std::string_view request) const;

  // Starts the adapter afresh first, if it was lost or has fewer than `devices`.
  void send(const wire::Json& request, int devices);
  // The next line. Both throw AdapterLost.
  wire::Json receive(double seconds, int64_t max_bytes);

  // Makes the next request go to a fresh process.
  void restart();
  [[noreturn]] void protocol_error(std::string_view cause);

 private:
  void start(int devices);
  void handshake();
  [[noreturn]] void lose(IoStatus status, double seconds);

  AdapterCommand command_;
  TargetOptions options_;
  std::unique_ptr<ChildProcess> child_;
  TargetInfo info_;
  std::vector<std::string> requests_;
  std::string last_line_;  // its beginning, for messages
  int devices_ = 0;        // that the running process was asked for; 0 if a start is due
  int requests_sent_ = 0;  // since the last start
};

}  // namespace shardcheck
