#include "targets/adapter_link.h"

#include <algorithm>
#include <utility>

#include "spec/limits.h"
#include "targets/wire_field.h"

namespace shardcheck {
namespace {

using wire::Field;
using wire::Json;

// Enough for generated cases. A case that needs more gets a fresh process with more.
constexpr int kUsualDevices = 16;
// Importing a compiler from a cold disk can take far longer than a case may.
constexpr double kLeastStartSeconds = 60;
// Compilers cache what they compile, so a long run would otherwise fill the memory.
constexpr int kRequestsPerWorker = 128;
constexpr int64_t kMaxHandshakeBytes = int64_t{1} << 20;
constexpr size_t kExcerptBytes = 160;

std::string excerpt(const std::string& line) {
  return wire::to_frame(line.substr(0, kExcerptBytes)) + (line.size() > kExcerptBytes ? "..." : "");
}

TargetInfo read_info(const Field& reply) {
  const auto text = [](const Field& field) { return field.text(); };
  TargetInfo info{.name = reply.at("name").text(), .version = reply.at("version").text()};
  info.kinds = reply.at("kinds").list([](const Field& k) { return parse_case_kind(k.text()); });
  if (const auto field = reply.find("path")) info.path = field->text();
  if (const auto field = reply.find("settings")) info.settings = field->by_name(text);
  if (const auto field = reply.find("notes")) info.notes = field->texts();
  if (const auto field = reply.find("ops")) info.ops = field->texts();
  if (const auto field = reply.find("max_devices")) info.max_devices = field->count(kMaxDevices);
  if (const auto field = reply.find("explicit_axes")) info.explicit_axes = field->boolean();
  if (const auto field = reply.find("auto_axes")) info.auto_axes = field->boolean();
  if (const auto field = reply.find("uneven_shards")) info.uneven_shards = field->boolean();
  if (const auto field = reply.find("runs_programs")) info.runs_programs = field->boolean();
  if (const auto field = reply.find("simulates_batches")) info.simulates_batches = field->boolean();
  if (const auto field = reply.find("follows_typing_rules")) {
    info.follows_typing_rules = field->boolean();
  }
  if (const auto field = reply.find("departures")) info.departures = field->by_name(text);
  info.is_process = true;
  return info;
}

}  // namespace

AdapterLink::AdapterLink(AdapterCommand command, TargetOptions options)
    : command_(std::move(command)), options_(std::move(options)) {
  start(0);
}

bool AdapterLink::takes(std::string_view request) const {
  return std::count(requests_.begin(), requests_.end(), request) > 0;
}

void AdapterLink::restart() {
  if (requests_sent_ > 0) devices_ = 0;
}

void AdapterLink::start(int devices) {
  const auto shake_hands = [&] {
    // Whole steps, so that slowly growing meshes do not cost a start each.
    devices_ =
        std::max(1, (std::min<int>(devices, kMaxDevices) + kUsualDevices - 1) / kUsualDevices) *
        kUsualDevices;
    handshake();
    requests_sent_ = 0;
  };
  // An adapter that died while it was idle may well start as a new process.
  const auto restarts_in_place = [&] {
    if (!child_ || !takes("restart")) return false;
    try {
      shake_hands();
      return true;
    } catch (const AdapterLost&) {
      return false;
    }
  };
  std::string failure;
  try {
    if (restarts_in_place()) return;
    child_.reset();
    child_ = std::make_unique<ChildProcess>(ChildOptions{command_.argv, options_.env});
    return shake_hands();
  } catch (const InputError& error) {
    protocol_error(error.what());
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  child_.reset();
  devices_ = 0;
  cannot_run("the target '{}' did not start: {}\n{}", options_.target, failure, command_.remedy);
}

void AdapterLink::handshake() {
  Json request = Json::object();
  request["request"] = "start";
  request["protocol"] = kProtocolVersion;
  request["platform"] = options_.platform;
  request["devices"] = devices_;
  request["threads"] = options_.threads;
  request["timeout_seconds"] = options_.timeout_seconds;
  request["env"] = options_.env;
  const double seconds = std::max(options_.timeout_seconds, kLeastStartSeconds);
  // An adapter that has already left may still have said why, so a failed write is not final.
  child_->write_frame(wire::to_frame(request), deadline_after(seconds));

  const Json json = receive(seconds, kMaxHandshakeBytes);
  const Field reply(json, "handshake");
  if (const auto error = reply.find("error")) throw CannotRun(error->text());
  if (const int64_t version = reply.at("protocol").count(); version != kProtocolVersion) {
    bad_input("it speaks protocol {}, and this shardcheck speaks {}", version, kProtocolVersion);
  }
  const auto stated = reply.find("platform");
  if (const std::string platform = stated ? stated->text() : "cpu"; platform != options_.platform) {
    cannot_run("it runs on '{}', not on '{}'", platform, options_.platform);
  }
  const auto requests = reply.find("requests");
  requests_ = requests ? requests->texts() : std::vector<std::string>();
  // Callers hold references into the first.
  if (!info_.is_process) {
    info_ = read_info(reply);
    info_.settings["platform"] = options_.platform;
    for (const auto& [name, value] : options_.env) info_.settings[name] = value;
    if (info_.path.empty()) info_.path = command_.argv.back();
  }
}

void AdapterLink::send(const Json& request, int devices) {
  if (requests_sent_ >= kRequestsPerWorker && takes("restart")) restart();
  if (devices_ == 0 || devices_ < std::min<int>(devices, kMaxDevices)) start(devices);
  ++requests_sent_;
  child_->take_stderr();
  const double seconds = options_.timeout_seconds;
  const IoStatus status = child_->write_frame(wire::to_frame(request), deadline_after(seconds));
  if (status != IoStatus::Done) lose(status, seconds);
}

Json AdapterLink::receive(double seconds, int64_t max_bytes) {
  const Frame frame = child_->read_frame(deadline_after(seconds), max_bytes);
  last_line_ = frame.text.substr(0, kExcerptBytes + 1);
  if (frame.status == IoStatus::TooLong) {
    bad_input("it sent more than {} bytes without a newline", max_bytes);
  }
  // Half a line is the adapter's mistake if it then waits or leaves calmly. A crash may cut one.
  if (frame.status != IoStatus::Done && !frame.text.empty() &&
      child_->wait(deadline_after(1)).value_or(0) == 0) {
    bad_input("it stopped in the middle of a line; end each with a newline, and flush");
  }
  if (frame.status != IoStatus::Done) lose(frame.status, seconds);

  // A fork server reports its worker's death, perhaps after half a line of the worker's.
  const size_t report = frame.text.rfind('{');
  if (report != std::string::npos && frame.text.compare(report, 8, "{\"died\":") == 0) {
    const Json json = wire::from_frame(std::string_view(frame.text).substr(report));
    const auto status = static_cast<int>(Field(json, "line").at("died").count(0xffff));
    devices_ = 0;
    throw AdapterLost(Outcome::Crashed,
                      describe_death(describe_exit(status), child_->take_stderr()));
  }
  if (!frame.text.starts_with('{')) {
    bad_input("the line is not a JSON object; logs belong on standard error");
  }
  return wire::from_frame(frame.text);
}

void AdapterLink::lose(IoStatus status, double seconds) {
  const bool is_silent = status == IoStatus::TimedOut;
  // A child of the adapter's may hold its pipes open after it has died.
  const std::optional<int> exit = child_->wait(deadline_after(is_silent ? 0 : 5));
  const std::string tail = child_->take_stderr();
  child_.reset();
  devices_ = 0;
  if (is_silent && !exit) {
    throw AdapterLost(Outcome::Hung,
                      describe_death(fmt::format("no answer in {} s", seconds), tail));
  }
  const std::string ending = exit ? describe_exit(*exit) : "closed its standard input or output";
  throw AdapterLost(Outcome::Crashed, describe_death(ending, tail));
}

void AdapterLink::protocol_error(std::string_view cause) {
  child_.reset();
  devices_ = 0;
  cannot_run(
      "the adapter of '{}' broke the protocol: {}\nIts last line: {}\n"
      "docs/targets.md describes the protocol.",
      options_.target, cause, excerpt(last_line_));
}

}  // namespace shardcheck
