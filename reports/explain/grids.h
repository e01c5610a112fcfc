#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/explain/explanation.h"

// Layouts and traffic as grids that stay small on any mesh.
namespace shardcheck::report {

// One dimension's blocks lie across, and the blocks of all the others go down. The middle of a
// long side is left out, and a row or column labelled "…" stands for it.
struct HolderGrid {
  std::vector<std::string> rows;  // "[0:2, :]"
  std::vector<std::string> columns;
  struct Block {
    std::string holders;  // "0, 1"; empty where left out
    int hue = 0;
  };
  std::vector<std::vector<Block>> blocks;
};

HolderGrid holder_grid(const Explanation::Value& value);

// Bytes from each row's devices to each column's. Past `most` devices, neighbours are joined.
struct TrafficGrid {
  std::vector<std::string> labels;  // "3", or "0-7"
  std::vector<std::vector<int64_t>> bytes;
};

TrafficGrid traffic_grid(const std::vector<Traffic::Link>& links, size_t most);

// "Devices receive 4 KiB in all, which is the least possible."
std::string traffic_text(const Explanation& explanation);

}  // namespace shardcheck::report
