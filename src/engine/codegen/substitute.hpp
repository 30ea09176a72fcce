#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hetra::engine::codegen {

struct Hole;
using Holes = std::vector<Hole>;

/// The value of one `${name}`.
struct Hole {
  Hole(std::string_view name, std::string text) : name(name), text(std::move(text)) {}
  /// A bool becomes 0 or 1.
  Hole(std::string_view name, std::integral auto number) : Hole(name, std::to_string(number)) {}
  Hole(std::string_view name, std::vector<Holes> items) : name(name), items(std::move(items)) {}

  std::string_view name;
  std::string text;
  /// For a `#for`.
  std::vector<Holes> items;
};

/// Fills the holes in a kernel's text, and drops its comments.
///
///     ${name}             The hole's text, indented like the line.
///     ${name(a, b = c)}   The same, with `a` for each `${a}` in that text and `c` for each `${b}`.
///                         This is how generated statements learn the kernel's variables.
///     #if ${name}         The lines up to `#elif ${name}`, `#else` or `#endif`, if the hole is not
///                         0. `!` may precede the hole. Any other `#if` is left to the compiler.
///     #for ${name}        The lines up to `#endfor`, once with the holes of each item.
///
/// Throws if a hole in a line that is kept has no value, or if the text has no hole for a value.
std::string substitute(std::string_view text, const Holes& holes);

}  // namespace hetra::engine::codegen
