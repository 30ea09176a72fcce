#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "driver/driver.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

/// A kernel's source as it is put together. Asking for the name of a type or body also defines it,
/// with all that it needs, so a kernel holds nothing that it does not use.
class Source {
 public:
  /// Starts with the preludes. `is_split` says that the work takes several launches.
  Source(driver::Dialect dialect, const Variant& variant, bool is_split);

  std::string type(DType type);
  /// A struct whose array `at` has `width` elements, aligned so that it moves in one access.
  std::string pack(DType type, std::int64_t width);
  /// A function or record of src/expr/bodies.
  std::string body(std::string_view name, DType type);
  std::string result_type_of(std::string_view function, DType type);
  /// Adds the text that `make` gives, unless that has been done under this name.
  template <class Make>
  void define(const std::string& name, const Make& make) {
    if (is_new(name)) text_ += make();
  }

  /// The whole source, ending in `kernel`.
  std::string finish(std::string_view kernel) const;

 private:
  /// Body text for one type.
  std::string instantiate(std::string_view text, DType type);
  bool is_new(const std::string& name) { return defined_.insert(name).second; }

  std::string text_;
  std::set<std::string> defined_;
};

}  // namespace hetra::engine::codegen
