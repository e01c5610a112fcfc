#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "targets/ranks/connection.h"

// How ranks find the harness. An invitation is a secret and an address: "SECRET /socket/path" or
// "SECRET HOST PORT".
namespace shardcheck::ranks {

// Holds the invitation, since other users can read a command line.
inline constexpr const char* kInvitationVariable = "SHARDCHECK_INVITATION";

enum class Reach : uint8_t {
  Files,     // a Unix socket, which works across network namespaces
  Loopback,  // TCP
  Network,   // TCP on every interface, for a launcher's ranks on other machines
};

struct Guest {
  int rank = 0;
  int pid = 0;
  Connection connection;
};

// Lives only until all ranks have come.
class Listener {
 public:
  // With Reach::Files, the socket is made in `folder`, and left there.
  Listener(Reach reach, const std::string& folder);

  const std::string& invitation() const { return invitation_; }

  // Nothing if none came by the deadline, or one came without the secret.
  std::optional<Guest> admit(Deadline deadline);

 private:
  std::string listen_on_file(const std::string& folder);
  std::string listen_on_port(Reach reach);

  Descriptor socket_;
  std::string invitation_;
};

// 32 digits that cannot be guessed.
std::string random_hex();

// Throws CannotRun.
Connection accept_invitation(const std::string& invitation, int rank);

}  // namespace shardcheck::ranks
