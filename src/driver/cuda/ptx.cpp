#include "driver/cuda/ptx.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"
#include "driver/cuda/opencl_c.hpp"

namespace hetra::driver::cuda {
namespace {

using ArgumentKind = ArgumentKind;
using Tokens = std::span<const Token>;

std::size_t number(std::string_view text) { return parse_integer(text).value_or(0); }

std::size_t index_of(Tokens tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Token::text) - tokens.begin();
}

/// From such as `.param .u32 n` or `.param .align 8 .b8 pair[16]`.
Parameter read_parameter(Tokens tokens) {
  Parameter parameter;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const std::size_t bits = number(text.substr(1));
    if (tokens[i - 1].text == "[") {
      parameter.size *= number(text);
      parameter.kind = ArgumentKind::bytes;
    } else if (tokens[i - 1].text == "." && text == "ptr") {
      parameter.kind = ArgumentKind::pointer;
    } else if (tokens[i - 1].text == "." && bits != 0) {
      parameter.size = bits / 8;
      // A 64-bit integer may be a pointer, and a word of type `b` anything of its size.
      if (text[0] == 'f') parameter.kind = ArgumentKind::real;
      if (text[0] != 'f' && text[0] != 'b' && bits < 64) parameter.kind = ArgumentKind::integer;
    }
  }
  return parameter;
}

/// The one to three numbers that follow.
Extents read_extents(Tokens tokens) {
  Extents extents{1, 1, 1};
  for (std::size_t axis = 0; axis < extents.size() && 2 * axis < tokens.size(); ++axis) {
    if (axis != 0 && tokens[2 * axis - 1].text != ",") break;
    extents[axis] = number(tokens[2 * axis].text);
  }
  return extents;
}

/// The pieces of `text` between the separators that are outside all brackets.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == separator && depth == 0)) {
      pieces.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
    if (i == text.size()) break;
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
  }
  return pieces;
}

void refine(Parameter& parameter, std::string_view type) {
  parameter.declaration = type;
  if (type.starts_with(kLocalParameterType)) {
    parameter = {ArgumentKind::local, 0, "local pointer"};
  } else if (type.find('*') != std::string_view::npos && parameter.kind != ArgumentKind::bytes) {
    parameter.kind = ArgumentKind::pointer;
  } else if (type == "float" || type == "double") {
    parameter.kind = ArgumentKind::real;
  } else if (!parameter.kind) {
    // A template's parameter may be named by a trait, which says nothing.
    if (type.ends_with("long") || type.ends_with("int")) parameter.kind = ArgumentKind::integer;
  }
}

/// Takes the kernel's name and its parameters' types from a C++ symbol.
void demangle(PtxEntry& entry) {
  if (!entry.symbol.starts_with("_Z")) return;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(entry.symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (demangled == nullptr) return;
  const auto halves = split_outside_brackets(demangled.get(), '(');
  if (halves.size() != 2 || !halves[1].ends_with(')')) return;

  std::string_view name = halves[0];
  if (name.starts_with("void ")) name.remove_prefix(5);
  if (name.starts_with(kTranslatedPrefix)) {
    name.remove_prefix(kTranslatedPrefix.size());
    entry.signature.takes_unnamed_local = false;
    name = name.substr(0, name.find(kRenamedSuffix));
  }
  entry.name = name;
  const auto types = split_outside_brackets(halves[1].substr(0, halves[1].size() - 1), ',');
  if (types.size() != entry.signature.parameters.size()) return;
  for (std::size_t i = 0; i < types.size(); ++i) refine(entry.signature.parameters[i], types[i]);
}

/// `tokens` run from a kernel's symbol to the next kernel. Nothing if it is only declared.
std::optional<PtxEntry> read_entry(Tokens tokens) {
  const Tokens head = tokens.first(index_of(tokens, "{"));
  const bool has_body = head.size() != tokens.size() && index_of(head, ";") == head.size();
  if (head.empty() || !has_body) return std::nullopt;
  PtxEntry entry{std::string(head[0].text), std::string(head[0].text), {{}, true}, std::nullopt};

  if (head.size() > 2 && head[1].text == "(") {
    const Tokens rest = head.subspan(2);
    for (Tokens list = rest.first(index_of(rest, ")")); !list.empty();) {
      const std::size_t length = index_of(list, ",");
      entry.signature.parameters.push_back(read_parameter(list.first(length)));
      list = list.subspan(std::min(length + 1, list.size()));
    }
  }
  if (const std::size_t at = index_of(head, "reqntid"); at != head.size()) {
    entry.required_group = read_extents(head.subspan(at + 1));
  }
  for (const Token& token : tokens) {
    if (const std::size_t at = token.space.find(kRequiredGroupMark); at != std::string_view::npos) {
      entry.required_group =
          read_extents(tokenize(token.space.substr(at + kRequiredGroupMark.size())));
    }
  }
  demangle(entry);
  return entry;
}

}  // namespace

std::vector<PtxEntry> read_entries(std::string_view ptx) {
  const std::vector<Token> all = tokenize(ptx);
  const auto next_entry = [](Tokens tokens) {
    const auto found = std::ranges::adjacent_find(
        tokens, [](const Token& a, const Token& b) { return a.text == "." && b.text == "entry"; });
    return static_cast<std::size_t>(found - tokens.begin());
  };
  std::vector<PtxEntry> entries;
  for (Tokens rest = Tokens(all).subspan(next_entry(all)); !rest.empty();) {
    rest = rest.subspan(2);
    const std::size_t length = next_entry(rest);
    auto entry = read_entry(rest.first(length));
    // Each of several linked objects may hold the same instance of a template.
    if (entry && std::ranges::count(entries, entry->symbol, &PtxEntry::symbol) == 0) {
      entries.push_back(std::move(*entry));
    }
    rest = rest.subspan(length);
  }

  const std::vector<PtxEntry> named = entries;
  for (PtxEntry& entry : entries) {
    if (std::ranges::count(named, entry.name, &PtxEntry::name) > 1) entry.name = entry.symbol;
  }
  return entries;
}

}  // namespace hetra::driver::cuda
