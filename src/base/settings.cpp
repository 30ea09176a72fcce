#include "base/settings.hpp"

#include <glob.h>

#include <charconv>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace hetra {

std::optional<std::string> text_setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): hetra sets none.
  if (value == nullptr || trim(value).empty()) return std::nullopt;
  return value;
}

std::optional<std::filesystem::path> path_setting(const char* name) {
  std::optional<std::string> text = text_setting(name);
  if (!text) return std::nullopt;
  if (text->starts_with('~')) {
    const std::string home = text->substr(0, text->find('/'));
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): hetra sets no variable or locale.
    if (glob(home.c_str(), GLOB_TILDE_CHECK, nullptr, &found) != 0 || found.gl_pathv[0] == home) {
      fail(Errc::value, name, " is '", *text, "', but there is no home folder ", home,
           "; write the whole path");
    }
    text->replace(0, home.size(), found.gl_pathv[0]);
  }
  std::error_code ignored;
  return std::filesystem::absolute(*text, ignored);
}

std::optional<std::int64_t> number_setting(const char* name, std::int64_t least) {
  const auto text = text_setting(name);
  if (!text) return std::nullopt;
  const auto number = parse_integer(trim(*text));
  if (!number || *number < least) {
    fail(Errc::value, name, " is '", *text, "'; set it to a whole number of at least ", least,
         ", or unset it");
  }
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace hetra
