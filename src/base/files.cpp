#include "base/files.hpp"

#include <fstream>
#include <sstream>

namespace hetra {

std::optional<std::string> read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  if (!(contents << file.rdbuf())) return std::nullopt;
  return std::move(contents).str();
}

}  // namespace hetra
