#include "base/settings.hpp"

#include <charconv>
#include <cstdlib>

#include "base/text.hpp"

namespace hetra {

std::optional<std::string> text_setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): hetra sets none.
  if (value == nullptr || trim(value).empty()) return std::nullopt;
  return value;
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
