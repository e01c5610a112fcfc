#include "suites/campaign/interrupt.h"

#include <atomic>
#include <csignal>

namespace shardcheck::campaign {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void wind_up_on_interrupt() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool was_interrupted() { return interrupted; }

}  // namespace shardcheck::campaign
