#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace hetra {

/// The whole file, or nothing if it cannot be read.
std::optional<std::string> read_file(const std::string& path);

/// Writes the parts beside `path` and then renames, so that it holds all of them or what it held
/// before. A link is followed, and permissions are kept. Throws `Errc::value` if that fails.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace hetra
