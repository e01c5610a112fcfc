#include "suites/campaign/console.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace shardcheck::campaign {

bool use_colour() { return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

Console::Console(std::function<std::string()> status) {
  if (isatty(STDERR_FILENO) != 0)
    updater_ = std::thread([this, status = std::move(status)] { keep_status(status); });
}

Console::~Console() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  closing_.notify_all();
  if (updater_.joinable()) updater_.join();
  clear_status();
}

void Console::keep_status(const std::function<std::string()>& status) {
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, std::chrono::milliseconds(200), [this] { return is_closing_; })) {
    // The status takes the run's own lock, under which findings are printed.
    lock.unlock();
    const std::string line = status();
    lock.lock();
    // Wrapping is off for this line, or a narrow terminal would scroll.
    std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", line.c_str());
    shows_status_ = true;
  }
}

void Console::clear_status() {
  if (shows_status_) std::fputs("\r\033[K", stderr);
  shows_status_ = false;
}

void Console::print(const std::string& text) {
  const std::lock_guard lock(mutex_);
  clear_status();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace shardcheck::campaign
