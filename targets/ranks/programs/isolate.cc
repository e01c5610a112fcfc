#include "targets/ranks/programs/isolate.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "targets/descriptor.h"

namespace shardcheck::ranks {
namespace {

bool write_setting(const char* path, const std::string& text) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  return write(file.get(), text.data(), text.size()) == std::ssize(text);
}

// Root needs no user namespace, and would lose its access to others' files in one.
bool gain_right_to_isolate() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (user == 0) return true;
  return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
         write_setting("/proc/self/uid_map", fmt::format("{0} {0} 1", user)) &&
         write_setting("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
}

bool bring_up_loopback() {
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{.ifr_ifrn = {"lo"}};
  request.ifr_flags = IFF_UP | IFF_LOOPBACK;
  return ioctl(any.get(), SIOCSIFFLAGS, &request) == 0;
}

bool enter_namespaces() {
  return gain_right_to_isolate() && unshare(CLONE_NEWNET | CLONE_NEWNS) == 0 &&
         bring_up_loopback() && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0 &&
         mount("tmpfs", "/dev/shm", "tmpfs", 0, nullptr) == 0;
}

}  // namespace

bool isolate() {
  // There is no way back from halfway, so a child tries first.
  const pid_t trial = fork();
  if (trial == 0) _exit(enter_namespaces() ? 0 : 1);
  int status = 0;
  return trial > 0 && waitpid(trial, &status, 0) == trial && status == 0 && enter_namespaces();
}

}  // namespace shardcheck::ranks
