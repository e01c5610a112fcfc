// shardcheck-nccl, which only shardcheck starts.
//   count        prints the number of GPUs
//   serve RANK   is one rank

#include "engine/backends/nccl/nccl_backend.h"
#include "spec/errors.h"
#include "targets/ranks/serve.h"

namespace shardcheck::ranks {
namespace {

void run(std::span<const std::string> arguments) {
  if (arguments.size() == 1 && arguments[0] == "count") {
    fmt::print("{}\n", count_gpus());
  } else if (arguments.size() == 2 && arguments[0] == "serve") {
    serve(std::stoi(arguments[1]),
          [](SideChannel& channel, int /*threads*/) { return make_nccl_backend(channel); });
  } else {
    cannot_run("use: shardcheck run --backend nccl");
  }
}

}  // namespace
}  // namespace shardcheck::ranks

int main(int argc, char** argv) {
  return shardcheck::ranks::run_rank_program(argc, argv, shardcheck::ranks::run);
}
