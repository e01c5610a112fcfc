#include "engine/backends/testing/post.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

namespace shardcheck::test {

std::string Post::new_address() {
  const char* folder = std::getenv("TMPDIR");
  return fmt::format("{}/post-{:08x}", folder == nullptr ? "/tmp" : folder, std::random_device()());
}

void Post::send(int peer, const std::string& letter) {
  const std::string name = path(rank_, peer, sent_[peer]++);
  const std::string draft = name + ".draft";
  std::ofstream(draft, std::ios::binary) << letter;
  std::rename(draft.c_str(), name.c_str());
}

std::optional<std::string> Post::try_receive(int peer) {
  const std::string name = path(peer, rank_, received_[peer]);
  std::ifstream file(name, std::ios::binary | std::ios::ate);
  if (!file) {
    usleep(100);
    return std::nullopt;
  }
  std::string letter(file.tellg(), '\0');
  file.seekg(0).read(letter.data(), std::ssize(letter));
  std::remove(name.c_str());
  ++received_[peer];
  return letter;
}

std::string Post::path(int from, int to, int number) const {
  return fmt::format("{}-{}-{}-{}", address_, from, to, number);
}

}  // namespace shardcheck::test
