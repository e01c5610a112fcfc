#include "targets/ranks/rendezvous.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <random>

#include "spec/errors.h"

namespace shardcheck::ranks {
namespace {

constexpr size_t kSecretLength = 32;
constexpr double kGreetingSeconds = 5;

struct Greeting {
  std::array<char, kSecretLength> secret;
  int rank;
  int pid;
};

void check(int result, const char* action) {
  if (result < 0) cannot_run("cannot {}: {}", action, std::strerror(errno));
}

Descriptor open_socket(int family) {
  Descriptor result(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  check(result.get(), "make a socket");
  // Accepted sockets inherit this.
  const int on = 1;
  if (family == AF_INET) setsockopt(result.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return result;
}

sockaddr_un file_address(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

Descriptor connect_to_file(const std::string& path) {
  Descriptor result = open_socket(AF_UNIX);
  const sockaddr_un address = file_address(path);
  check(connect(result.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
        "reach shardcheck");
  return result;
}

Descriptor connect_to_port(const std::string& host, const std::string& port) {
  const addrinfo hints{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found)) {
    cannot_run("cannot find rank 0's machine '{}': {}", host, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    Descriptor result = open_socket(AF_INET);
    if (connect(result.get(), entry->ai_addr, entry->ai_addrlen) == 0) return result;
  }
  cannot_run("cannot reach rank 0 at {}:{}: {}", host, port, std::strerror(errno));
}

}  // namespace

std::string random_hex() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Listener::Listener(Reach reach, const std::string& folder) {
  const std::string address =
      reach == Reach::Files ? listen_on_file(folder) : listen_on_port(reach);
  check(listen(socket_.get(), SOMAXCONN), "listen for ranks");
  invitation_ = random_hex() + " " + address;
}

std::string Listener::listen_on_file(const std::string& folder) {
  socket_ = open_socket(AF_UNIX);
  std::string path = folder + "/socket";
  const sockaddr_un address = file_address(path);
  check(bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
        "make a socket for ranks");
  return path;
}

std::string Listener::listen_on_port(Reach reach) {
  socket_ = open_socket(AF_INET);
  sockaddr_in address{.sin_family = AF_INET};
  address.sin_addr.s_addr = htonl(reach == Reach::Network ? INADDR_ANY : INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  check(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size), "open a port for ranks");
  check(getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size), "read a port");
  std::array<char, 256> host{"127.0.0.1"};
  if (reach == Reach::Network) check(gethostname(host.data(), host.size()), "read the host name");
  return fmt::format("{} {}", host.data(), ntohs(address.sin_port));
}

std::optional<Guest> Listener::admit(Deadline deadline) {
  if (!becomes_ready(socket_.get(), POLLIN, deadline)) return std::nullopt;
  Descriptor accepted(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  check(accepted.get(), "take a rank's connection");
  Connection connection(std::move(accepted));
  Greeting greeting{};
  try {
    connection.receive_bytes(std::as_writable_bytes(std::span(&greeting, 1)),
                             deadline_after(kGreetingSeconds));
  } catch (const ConnectionLost&) {
    return std::nullopt;
  }
  if (!invitation_.starts_with({greeting.secret.data(), kSecretLength})) return std::nullopt;
  return Guest{greeting.rank, greeting.pid, std::move(connection)};
}

Connection accept_invitation(const std::string& invitation, int rank) {
  if (invitation.size() < kSecretLength + 2) cannot_run("only shardcheck starts this program");
  const std::string address = invitation.substr(kSecretLength + 1);
  const size_t space = address.find(' ');
  Connection connection(address.starts_with('/')
                            ? connect_to_file(address)
                            : connect_to_port(address.substr(0, space), address.substr(space + 1)));
  Greeting greeting{.rank = rank, .pid = getpid()};
  invitation.copy(greeting.secret.data(), kSecretLength);
  connection.send_bytes(std::as_bytes(std::span(&greeting, 1)), deadline_after(kGreetingSeconds));
  return connection;
}

}  // namespace shardcheck::ranks
