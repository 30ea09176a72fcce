#include "engine/codegen/source.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/codegen/bodies.hpp"
#include "engine/codegen/kernel_files.hpp"
#include "engine/codegen/substitute.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::array<std::string_view, kDTypes.size()> kTypeNames{
    "Bool", "i8",  "u8",  "i16",   "u16",    "i32", "u32",
    "i64",  "u64", "f16", "float", "double", "c64", "c128"};

constexpr std::int64_t kWidestAccess = 16;

}  // namespace

Source::Source(driver::Dialect dialect, const Variant& variant, bool is_split)
    : text_(substitute(cat(kernel_file(dialect == driver::Dialect::cuda ? "cuda.cl" : "opencl.cl"),
                           kernel_file("common.cl")),
                       {{"group_size", variant.group_size},
                        {"is_split", is_split},
                        {"is_wide", variant.wide}})) {}

std::string Source::type(DType type) {
  std::string name(kTypeNames[index_of(type)]);
  if (is_complex(type) && is_new(name)) {
    append(text_, "typedef struct ALIGNED(", size_of(type), ") { ",
           kTypeNames[index_of(real_type(type))], " re, im; } ", name, ";\n");
  }
  return name;
}

std::string Source::pack(DType type, std::int64_t width) {
  const std::string element = this->type(type);
  std::string name = cat(element, "_x", width);
  if (is_new(name)) {
    append(text_, "typedef struct ALIGNED(", std::min(size_of(type) * width, kWidestAccess), ") { ",
           element, " at[", width, "]; } ", name, ";\n");
  }
  return name;
}

std::string Source::body(std::string_view name, DType type) {
  std::string mangled = cat(name, "_", kTypeNames[index_of(type)]);
  if (is_new(mangled)) {
    const Body& found = find_body(name, type);
    const std::string result = instantiate(found.result, type);
    const std::string rest = instantiate(found.rest, type);
    text_ += found.is_record ? cat("typedef struct ", rest, " ", mangled, ";\n")
                             : cat("FUNCTION ", result, " ", mangled, rest, "\n");
  }
  return mangled;
}

std::string Source::result_type_of(std::string_view function, DType type) {
  return instantiate(find_body(function, type).result, type);
}

std::string Source::instantiate(std::string_view text, DType type) {
  std::string result;
  while (!text.empty()) {
    const std::string_view word = leading_word(text);
    const std::string_view token = word.empty() ? text.substr(0, 1) : word;
    text.remove_prefix(token.size());
    if (text.starts_with("<T>") || text.starts_with("<R>")) {
      result += body(token, text[1] == 'T' ? type : real_type(type));
      text.remove_prefix(3);
    } else if (token == "T" || token == "R") {
      result += this->type(token == "T" ? type : real_type(type));
    } else if (token == "U") {
      result += size_of(type) > 4 ? "u64" : "u32";
    } else {
      result += token;
    }
  }
  return result;
}

std::string Source::finish(std::string_view kernel) const { return cat(text_, kernel); }

}  // namespace hetra::engine::codegen
