#pragma once

#include <map>
#include <optional>
#include <string>

namespace shardcheck::test {

// Letters between processes, in order for each pair. They are files, so sending never blocks.
class Post {
 public:
  // A fresh path prefix under TMPDIR.
  static std::string new_address();

  Post(std::string address, int rank) : address_(std::move(address)), rank_(rank) {}

  void send(int peer, const std::string& letter);
  std::optional<std::string> try_receive(int peer);

 private:
  std::string path(int from, int to, int number) const;

  std::string address_;
  int rank_;
  std::map<int, int> sent_;
  std::map<int, int> received_;
};

}  // namespace shardcheck::test
