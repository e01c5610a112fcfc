#pragma once

#include <string>

#include "targets/child_process.h"

namespace shardcheck::ranks {

// Tells the ranks' programs of the folder.
inline constexpr const char* kScratchVariable = "SHARDCHECK_SCRATCH";

// A private folder for the files of one group of ranks. It is removed, with its twin if a rank has
// made that, when this object dies or when we do, however we die.
class ScratchFolder {
 public:
  // Throws CannotRun.
  ScratchFolder();
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  ChildProcess sweeper_;
};

// The folder of the same name in /dev/shm.
std::string shared_memory_twin(const std::string& path);

}  // namespace shardcheck::ranks
