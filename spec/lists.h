#pragma once

#include <algorithm>
#include <vector>

// Short lists, such as those of axes and of dimensions, taken as sets.
namespace shardcheck {

using std::ranges::contains;

// The others keep their order.
template <class Item>
std::vector<Item> without(std::vector<Item> list, const std::vector<Item>& dropped) {
  std::erase_if(list, [&](const Item& item) { return contains(dropped, item); });
  return list;
}

}  // namespace shardcheck
