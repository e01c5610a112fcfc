#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace shardcheck::campaign {

// Whether standard output is a terminal that wants colour.
bool use_colour();

// Keeps a live status line on a terminal's standard error, below whatever is printed.
class Console {
 public:
  explicit Console(std::function<std::string()> status);
  ~Console();

  // To standard output. Safe from any thread.
  void print(const std::string& text);

 private:
  void keep_status(const std::function<std::string()>& status);
  void clear_status();

  std::mutex mutex_;
  std::condition_variable closing_;
  bool is_closing_ = false;
  bool shows_status_ = false;
  std::thread updater_;
};

}  // namespace shardcheck::campaign
