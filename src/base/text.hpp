#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hetra/dims.hpp"
#include "hetra/error.hpp"

namespace hetra {

/// Appends text, numbers and anything that has a `to_string`.
template <class... Parts>
void append(std::string& text, const Parts&... parts) {
  [[maybe_unused]] const auto one = [&]<class Part>(const Part& part) {
    if constexpr (std::convertible_to<Part, std::string_view> || std::same_as<Part, char>) {
      text += part;
    } else {
      using std::to_string;
      text += to_string(part);
    }
  };
  (one(parts), ...);
}

template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string text;
  append(text, parts...);
  return text;
}

/// Throws an Error. Building the message stays out of the caller's fast path.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Errc code, const Parts&... parts) {
  throw Error(code, cat(parts...));
}

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// Without a byte order mark, and with "\n" for each "\r\n" or "\r".
std::string plain_text(std::string_view text);
/// The trimmed pieces between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

}  // namespace hetra
