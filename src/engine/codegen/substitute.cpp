#include "engine/codegen/substitute.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The holes that have values at some place in the text.
struct Scope {
  const Hole& find(std::string_view name) const {
    const auto hole = std::ranges::find(holes, name, &Hole::name);
    if (hole != holes.end()) return *hole;
    if (outer == nullptr) fail(Errc::compilation, "a kernel's hole ${", name, "} has no value");
    return outer->find(name);
  }

  const Holes& holes;
  const Scope* outer = nullptr;
};

void check_used(std::string_view text, const Holes& holes) {
  for (const Hole& hole : holes) {
    if (text.find(cat("${", hole.name, "}")) == kNowhere &&
        text.find(cat("${", hole.name, "(")) == kNowhere) {
      fail(Errc::compilation, "a kernel has no hole ${", hole.name, "} for the value given");
    }
    for (const Holes& item : hole.items) check_used(text, item);
  }
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// What stands between the braces of the first hole in `text`.
std::string_view first_hole(std::string_view text) {
  const std::size_t start = text.find("${");
  const std::size_t end = text.find('}', start);
  if (end == kNowhere) fail(Errc::compilation, "a kernel has no whole hole in: ", text);
  return text.substr(start + 2, end - start - 2);
}

/// Reads "a, b = c".
Holes parse_arguments(std::string_view list) {
  Holes arguments;
  for (const std::string_view argument : split(list, ',')) {
    const std::size_t sign = argument.find('=');
    arguments.emplace_back(
        trim(argument.substr(0, sign)),
        std::string(sign == kNowhere ? argument : trim(argument.substr(sign + 1))));
  }
  return arguments;
}

std::string fill(std::string_view text, const Scope& scope) {
  std::string filled;
  for (std::size_t at = text.find("${"); at != kNowhere; at = text.find("${")) {
    const std::string_view hole = first_hole(text);
    const std::string_view name = hole.substr(0, hole.find('('));
    const Holes arguments =
        name == hole ? Holes{}
                     : parse_arguments(hole.substr(name.size() + 1, hole.size() - name.size() - 2));
    append(filled, text.substr(0, at), fill(scope.find(name).text, {arguments}));
    text.remove_prefix(at + hole.size() + 3);
  }
  return filled.append(text);
}

bool is_true(std::string_view condition, const Scope& scope) {
  return (scope.find(first_hole(condition)).text != "0") != (condition.find('!') != kNowhere);
}

/// Goes through a text line by line. In the lines that are dropped, the scope is null.
class Substitution {
 public:
  explicit Substitution(std::string_view text) : unread_(text) {}

  std::string run(const Scope& scope) {
    expect(block(&scope), "");
    return std::move(result_);
  }

 private:
  /// Reads up to a directive that belongs to the enclosing `#if` or `#for`, and returns that.
  std::string_view block(const Scope* scope) {
    int open_for_compiler = 0;
    while (!unread_.empty()) {
      const std::string_view line = take_line(unread_);
      const std::string_view code = trim(line.substr(0, line.find("//")));
      if (code.starts_with("#if ${") || code.starts_with("#if !${")) {
        choose(code, scope);
      } else if (code.starts_with("#for ")) {
        repeat(code, scope);
      } else if (open_for_compiler == 0 && (code.starts_with("#el") || code.starts_with("#end"))) {
        return code;
      } else {
        open_for_compiler += code.starts_with("#if") ? 1 : code == "#endif" ? -1 : 0;
        if (scope != nullptr) write(line, code, *scope);
      }
    }
    return {};
  }

  void choose(std::string_view directive, const Scope* scope) {
    do {
      const bool is_chosen =
          scope != nullptr && (directive == "#else" || is_true(directive, *scope));
      directive = block(is_chosen ? scope : nullptr);
      if (is_chosen) scope = nullptr;
    } while (directive.starts_with("#el"));
    expect(directive, "#endif");
  }

  void repeat(std::string_view directive, const Scope* scope) {
    if (scope != nullptr) {
      const std::string_view body = unread_;
      for (const Holes& item : scope->find(first_hole(directive)).items) {
        const Scope inner{item, scope};
        block(&inner);
        unread_ = body;
      }
    }
    expect(block(nullptr), "#endfor");
  }

  void write(std::string_view line, std::string_view code, const Scope& scope) {
    if (line.empty() && !result_.ends_with("\n\n")) result_ += '\n';
    const std::string filled = fill(code, scope);
    for (std::string_view rest = filled; !rest.empty();) {
      append(result_, line.substr(0, line.find_first_not_of(' ')), take_line(rest), '\n');
    }
  }

  static void expect(std::string_view found, std::string_view wanted) {
    if (found == wanted) return;
    fail(Errc::compilation, "a kernel has ", found.empty() ? "its end" : found, " in place of ",
         wanted.empty() ? "its end" : wanted);
  }

  std::string_view unread_;
  std::string result_;
};

}  // namespace

std::string substitute(std::string_view text, const Holes& holes) {
  check_used(text, holes);
  return Substitution(text).run({holes});
}

}  // namespace hetra::engine::codegen
