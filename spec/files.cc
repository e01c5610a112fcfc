#include "spec/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "spec/errors.h"
#include "spec/limits.h"

namespace shardcheck {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

bool write_all(std::FILE* file, std::string_view content) {
  return file != nullptr &&
         std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
         std::fflush(file) == 0;
}

// A network file system may report a full disk only on closing.
bool write_named(const fs::path& path, std::string_view content) {
  File file(std::fopen(path.c_str(), "wbe"));
  return write_all(file.get(), content) && std::fclose(file.release()) == 0;
}

// The file gets its name only when it is whole, so a kill leaves no part of it. NFS cannot do this.
bool write_then_name(const fs::path& path, std::string_view content) {
  const int descriptor = open(path.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  const File file(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor);
  return write_all(file.get(), content) &&
         linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

std::string read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) bad_input("{}: {}", path, std::strerror(errno));
  const auto check_size = [&](uintmax_t bytes) {
    if (bytes > kMaxFileBytes)
      bad_input("{}: the file is too large; the limit is {} MiB", path, kMaxFileBytes >> 20);
  };
  const uintmax_t known_bytes = fs::is_regular_file(path) ? fs::file_size(path) : 0;
  check_size(known_bytes);
  std::string content;
  std::array<char, 1 << 16> chunk;
  try {
    content.reserve(known_bytes);
    while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
      check_size(content.size() + count);
      content.append(chunk.data(), count);
    }
  } catch (const std::bad_alloc&) {
    bad_input("{}: {}", path, std::strerror(ENOMEM));
  }
  if (std::ferror(file.get()) != 0) bad_input("{}: {}", path, std::strerror(errno));
  return content;
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code error;
  // Renaming must not replace a link, or a device such as /dev/stdout.
  if (fs::is_other(fs::status(path, error))) {
    if (!write_named(path, content)) cannot_run("cannot write {}: {}", path, std::strerror(errno));
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  fs::create_directories(target.parent_path(), error);
  if (error) cannot_run("cannot write {}: {}", path, error.message());

  const fs::path draft = target.parent_path() / fmt::format(".draft-{}", gettid());
  const bool is_whole = write_then_name(draft, content) || write_named(draft, content);
  if (is_whole && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  fs::remove(draft, error);
  cannot_run("cannot write {}: {}", path, cause);
}

std::string program_dir() { return fs::canonical("/proc/self/exe").parent_path(); }

std::string data_path(std::string_view name) {
  if (const char* chosen = std::getenv("SHARDCHECK_DATA_DIR")) return fs::path(chosen) / name;
  const fs::path dir = program_dir();
  // The build tree, then an installed bin/.
  for (const fs::path& prefix : {dir, dir.parent_path()}) {
    if (fs::is_directory(prefix / "share/shardcheck")) return prefix / "share/shardcheck" / name;
  }
  cannot_run("found no share/shardcheck beside {}; set SHARDCHECK_DATA_DIR to that folder",
             dir.string());
}

}  // namespace shardcheck
