#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "spec/case.h"
#include "targets/descriptor.h"

namespace shardcheck {

using Deadline = std::chrono::steady_clock::time_point;

Deadline deadline_after(double seconds);

enum class IoStatus : uint8_t { Done, Closed, TimedOut, TooLong };

// A frame is one line of text. Unless the status is Done, `text` is what has come of it so far.
struct Frame {
  IoStatus status = IoStatus::Done;
  std::string text;
};

struct ChildOptions {
  std::vector<std::string> argv;   // argv[0] is looked for in PATH
  ByName<std::string> env;         // on top of ours
  std::vector<std::string> unset;  // variables of ours that the child does not get
};

// A program whose standard input and output carry frames. It and all that it starts form a process
// group, which dies when this object does or when we do, however we die.
//
// Any thread may start children. One thread at a time reads and one writes; the other members may
// be called from any.
class ChildProcess {
 public:
  // Throws CannotRun if the program cannot be started.
  explicit ChildProcess(const ChildOptions& options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // `text` holds no newline.
  IoStatus write_frame(std::string_view text, Deadline deadline);
  // After TimedOut, a later call carries on with the same frame.
  Frame read_frame(Deadline deadline, int64_t max_bytes);

  // The status of waitpid, once the child has ended. Waits for that until the deadline.
  std::optional<int> wait(Deadline deadline = {});
  // Kills the whole group.
  void kill();

  // The last 64 KiB that the group wrote to standard error since the previous call.
  std::string take_stderr();

 private:
  static void connect(Descriptor& ours, Descriptor& theirs, bool is_socket);
  bool drain_stderr();

  Descriptor lifeline_, input_, output_, errors_;
  pid_t guard_ = 0;  // leads the group
  pid_t pid_ = 0;
  std::string unread_;

  std::mutex mutex_;  // guards the next two
  std::optional<int> status_;
  std::string stderr_tail_;
  std::thread stderr_reader_;
};

// "killed by SIGSEGV", "exited with status 1"
std::string describe_exit(int wait_status);

// Why a process died, for Answer::message. The first line is the decisive one of `stderr_tail`,
// such as a failed CHECK, without its time stamp; where there is none, it is `ending`.
std::string describe_death(std::string_view ending, std::string_view stderr_tail);

}  // namespace shardcheck
