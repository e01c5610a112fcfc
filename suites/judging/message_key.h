#pragma once

#include <string>
#include <string_view>

namespace shardcheck::judging {

std::string first_line(std::string_view message);

// The first words of a message that do not depend on the case: no numbers, and nothing in brackets
// or quotes. "F0102 shape.cc:166] Check failed: size >= 0 (-1 vs. 0)" gives "Check failed size".
std::string message_key(std::string_view message);

}  // namespace shardcheck::judging
