#include "targets/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "spec/errors.h"

namespace shardcheck {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kChunkBytes = size_t{64} << 10;
constexpr size_t kTailBytes = size_t{64} << 10;

// The guard reads a socket that only we write to, so it wakes when we die. Unlike a parent-death
// signal, this reaches grandchildren and does not depend on which of our threads started the child.
const ChildOptions kGuard{.argv = {"/bin/sh", "-c", "read _; kill -9 0"}};

std::vector<std::string> environment_of(const ChildOptions& options) {
  std::vector<std::string> result;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    const bool is_unset = std::count(options.unset.begin(), options.unset.end(), name) > 0;
    if (!is_unset && !options.env.contains(name)) result.emplace_back(text);
  }
  for (const auto& [name, value] : options.env) result.push_back(name + "=" + value);
  return result;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> result;
  for (const std::string& text : strings) result.push_back(const_cast<char*>(text.c_str()));
  result.push_back(nullptr);
  return result;
}

// `group` 0 makes a new one.
pid_t spawn(const ChildOptions& options, const std::array<int, 3>& streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);

  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);

  const std::vector<std::string> environment = environment_of(options);
  const std::string& program = options.argv.at(0);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, program.c_str(), &actions, &attributes,
                                 pointers_to(options.argv).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_run("cannot start '{}': {}", program, std::strerror(error));
  return pid;
}

void reap(pid_t pid) {
  while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

Deadline deadline_after(double seconds) {
  const std::chrono::duration<double> wait(std::min(seconds, 1e9));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

// We write only to sockets, because those can refuse a write without raising SIGPIPE.
void ChildProcess::connect(Descriptor& ours, Descriptor& theirs, bool is_socket) {
  std::array<int, 2> ends{};
  const int result = is_socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                               : pipe2(ends.data(), O_CLOEXEC);
  if (result != 0) cannot_run("cannot make a pipe: {}", std::strerror(errno));
  ours.reset(ends[0]);
  theirs.reset(ends[1]);
  fcntl(ours.get(), F_SETFL, O_NONBLOCK);
}

ChildProcess::ChildProcess(const ChildOptions& options) {
  Descriptor lifeline;
  Descriptor input;
  Descriptor output;
  Descriptor errors;
  connect(lifeline_, lifeline, true);
  connect(input_, input, true);
  connect(output_, output, false);
  connect(errors_, errors, false);

  guard_ = spawn(kGuard, {lifeline.get(), lifeline.get(), lifeline.get()}, 0);
  try {
    pid_ = spawn(options, {input.get(), output.get(), errors.get()}, guard_);
  } catch (const CannotRun&) {
    ::kill(guard_, SIGKILL);
    reap(guard_);
    throw;
  }

  // The lifeline closes when the group is killed, even if a stray process keeps standard error
  // open.
  stderr_reader_ = std::thread([this] {
    std::array<pollfd, 2> entries{{{errors_.get(), POLLIN, 0}, {lifeline_.get(), POLLIN, 0}}};
    while (entries[1].revents == 0 && drain_stderr()) poll(entries.data(), entries.size(), -1);
  });
}

ChildProcess::~ChildProcess() {
  kill();
  stderr_reader_.join();
  if (!status_) reap(pid_);
  reap(guard_);
}

IoStatus ChildProcess::write_frame(std::string_view text, Deadline deadline) {
  for (std::string_view rest : {text, std::string_view("\n")}) {
    while (!rest.empty()) {
      const ssize_t sent = send(input_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent >= 0) {
        rest.remove_prefix(sent);
      } else if (errno != EAGAIN && errno != EINTR) {
        return IoStatus::Closed;
      } else if (!becomes_ready(input_.get(), POLLOUT, deadline)) {
        return IoStatus::TimedOut;
      }
    }
  }
  return IoStatus::Done;
}

Frame ChildProcess::read_frame(Deadline deadline, int64_t max_bytes) {
  std::array<char, kChunkBytes> chunk;
  size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    if (std::cmp_greater(unread_.size(), max_bytes)) break;
    if (!becomes_ready(output_.get(), POLLIN, deadline)) return {IoStatus::TimedOut, unread_};
    const ssize_t count = read(output_.get(), chunk.data(), chunk.size());
    if (count == 0) return {IoStatus::Closed, std::exchange(unread_, {})};
    if (count < 0) continue;
    unread_.append(chunk.data(), count);
    end = unread_.find('\n', unread_.size() - count);
  }
  if (std::cmp_greater(end, max_bytes)) return {IoStatus::TooLong, std::exchange(unread_, {})};
  Frame frame{IoStatus::Done, unread_.substr(0, end)};
  unread_.erase(0, end + 1);
  return frame;
}

std::optional<int> ChildProcess::wait(Deadline deadline) {
  while (true) {
    {
      const std::scoped_lock lock(mutex_);
      int status = 0;
      if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) status_ = status;
      if (status_ || Clock::now() >= deadline) return status_;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Neither id can have been reused: the guard is reaped last, and the child under the lock.
void ChildProcess::kill() {
  const std::scoped_lock lock(mutex_);
  ::kill(-guard_, SIGKILL);
  if (!status_) ::kill(pid_, SIGKILL);
}

// Takes up to a pipe's worth. False at the end of the stream.
bool ChildProcess::drain_stderr() {
  const std::scoped_lock lock(mutex_);
  std::array<char, kChunkBytes> chunk;
  const ssize_t count = read(errors_.get(), chunk.data(), chunk.size());
  if (count > 0) stderr_tail_.append(chunk.data(), count);
  if (stderr_tail_.size() > kTailBytes) stderr_tail_.erase(0, stderr_tail_.size() - kTailBytes);
  return count != 0;
}

std::string ChildProcess::take_stderr() {
  drain_stderr();
  const std::scoped_lock lock(mutex_);
  return std::exchange(stderr_tail_, {});
}

}  // namespace shardcheck
