#include "spec/tree.h"

namespace shardcheck {

std::string child_path(const std::string& parent, const std::string& key, bool parent_is_root) {
  std::string path = parent_is_root ? "" : parent + "/";
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      path += letter == '~' ? "~0" : "~1";
    } else {
      path += letter;
    }
  }
  return path;
}

}  // namespace shardcheck
