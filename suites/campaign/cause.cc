#include "suites/campaign/cause.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cctype>

namespace shardcheck::campaign {
namespace {

bool names_subject(const std::string& feature) {
  return feature.starts_with("op:") || feature.starts_with("kind:");
}

// For these, the target's own words and the op tell causes apart better than shardings do.
bool is_told_by_message(FaultClass fault) {
  return fault == FaultClass::Crash || fault == FaultClass::InternalError ||
         fault == FaultClass::WronglyRefused || fault == FaultClass::WronglyAccepted;
}

// Shrinking brings these about, so larger cases with the same fault lack them.
bool comes_of_shrinking(const std::string& feature) {
  return feature.starts_with("shape:") || feature.starts_with("program:") ||
         feature == "mesh:unused-axis";
}

std::string after_colon(const std::string& feature) {
  return feature.substr(feature.find(':') + 1);
}

// The ops, or else the kind of case.
std::vector<std::string> subjects(const std::vector<std::string>& features) {
  std::vector<std::string> names;
  for (const std::string& feature : features) {
    if (names_subject(feature) && feature != "kind:program") names.push_back(after_colon(feature));
  }
  return names;
}

// The features beyond the ops, without those that another implies: "pad:sharded+interior" stands
// for "pad:sharded" and "pad:interior" too.
std::vector<std::string> traits(const Cause& cause) {
  std::vector<std::string> implied;
  for (const std::string& feature : cause.features) {
    const size_t plus = feature.find('+');
    if (plus == std::string::npos) continue;
    implied.push_back(feature.substr(0, plus));
    implied.push_back(feature.substr(0, feature.find(':') + 1) + feature.substr(plus + 1));
  }
  std::vector<std::string> kept = cause.features;
  std::erase_if(kept, [&](const std::string& feature) {
    return names_subject(feature) || std::count(implied.begin(), implied.end(), feature) > 0;
  });
  return kept;
}

}  // namespace

bool Cause::covers(const Cause& other) const {
  // A wrong value that follows no pattern may follow one by chance.
  const bool has_key = key == other.key || (key.empty() && fault == FaultClass::WrongValue);
  return fault == other.fault && has_key &&
         std::includes(other.features.begin(), other.features.end(), features.begin(),
                       features.end());
}

std::optional<Cause> Cause::joined_with(const Cause& other) const {
  if (fault != other.fault || key != other.key) return std::nullopt;
  Cause common{fault, key};
  std::set_intersection(features.begin(), features.end(), other.features.begin(),
                        other.features.end(), std::back_inserter(common.features));
  if (is_told_by_message(fault) && !key.empty()) {
    // An error's words name its cause in any op. A crash's are often those of a check that many
    // ops share.
    const bool is_one = fault != FaultClass::Crash || !subjects(common.features).empty();
    return is_one ? std::optional(common) : std::nullopt;
  }
  const size_t shared = traits(common).size();
  const bool mostly_agree =
      shared > 0 && 3 * shared >= 2 * std::min(traits(*this).size(), traits(other).size());
  const bool is_one =
      of_any_sharding() == other.of_any_sharding() && (!key.empty() || mostly_agree);
  return is_one ? std::optional(common) : std::nullopt;
}

bool Cause::explains(const Trial& failed) const {
  return covers({failed.fault().fault, failed.fault().key, failed.features});
}

Cause Cause::of_any_sharding() const {
  Cause wider{fault, key};
  std::copy_if(features.begin(), features.end(), std::back_inserter(wider.features), names_subject);
  return wider;
}

std::string Cause::signature() const {
  const std::vector<std::string> names = subjects(features);
  std::vector<std::string> marks = traits(*this);
  for (std::string& mark : marks) {
    if (names.size() == 1 && mark.starts_with(names[0] + ":")) mark = after_colon(mark);
  }
  if (!key.empty()) marks.insert(marks.begin(), key);
  return fmt::format("{}{}{}{}{}", to_text(fault), names.empty() ? "" : " in ",
                     fmt::join(names, "+"), marks.empty() ? "" : ": ", fmt::join(marks, ", "));
}

std::string Cause::slug() const {
  constexpr size_t kLongestStem = 60;
  std::string stem(to_text(fault));
  for (const std::string& name : subjects(features)) stem += "-" + name;
  stem.resize(std::min(stem.size(), kLongestStem));
  std::replace_if(
      stem.begin(), stem.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
  const std::string text = signature();
  boost::crc_32_type checksum;
  checksum.process_bytes(text.data(), text.size());
  return fmt::format("{}-{:08x}", stem, checksum.checksum());
}

std::vector<std::string> telling_features(std::vector<std::string> features) {
  std::erase_if(features, comes_of_shrinking);
  return features;
}

Cause cause_of(const Trial& failed) {
  const Fault& fault = failed.fault();
  if (fault.key_is_cause) return {fault.fault, fault.key};
  const Cause cause{fault.fault, fault.key, telling_features(failed.features)};
  return is_told_by_message(fault.fault) ? cause.of_any_sharding() : cause;
}

}  // namespace shardcheck::campaign
