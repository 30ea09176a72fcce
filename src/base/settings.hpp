#pragma once

// The environment variables. docs/settings.md describes each; an empty one counts as unset.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hetra {

std::optional<std::string> text_setting(const char* name);
/// An absolute path, with `~` or `~user` at its start expanded, as a shell does only outside
/// quotes.
std::optional<std::filesystem::path> path_setting(const char* name);

/// Throws unless the value is a whole number of at least `least`.
std::optional<std::int64_t> number_setting(const char* name, std::int64_t least);

/// Nothing unless all of `text` is one decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace hetra
