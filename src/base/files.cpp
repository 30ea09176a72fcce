#include "base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

#include "base/text.hpp"

namespace hetra {

std::optional<std::string> read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  if (!(contents << file.rdbuf())) return std::nullopt;
  return std::move(contents).str();
}

void replace_file(const std::filesystem::path& path,
                  std::initializer_list<std::string_view> parts) {
  std::error_code error;
  const auto check = [&] {
    if (error) fail(Errc::value, "cannot write ", path.native(), ": ", error.message());
  };
  const auto note = [&](bool succeeded) {
    if (!succeeded && !error) error.assign(errno, std::generic_category());
  };
  const auto target = std::filesystem::weakly_canonical(path, error);
  check();
  const auto draft = target.parent_path() / cat(".hetra-", std::random_device()(), ".tmp");
  std::FILE* const file = std::fopen(draft.c_str(), "wbxe");
  note(file != nullptr);
  check();

  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    note(fchmod(fileno(file), old.st_mode & ALLPERMS) == 0);
  }
  for (const std::string_view part : parts) {
    note(part.empty() || std::fwrite(part.data(), 1, part.size(), file) == part.size());
  }
  note(std::fflush(file) == 0 && fsync(fileno(file)) == 0);
  note(std::fclose(file) == 0);
  if (!error) note(std::rename(draft.c_str(), target.c_str()) == 0);
  if (error) std::remove(draft.c_str());
  check();
}

}  // namespace hetra
