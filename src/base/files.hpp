#pragma once

#include <optional>
#include <string>

namespace hetra {

/// The whole file, or nothing if it cannot be read.
std::optional<std::string> read_file(const std::string& path);

}  // namespace hetra
