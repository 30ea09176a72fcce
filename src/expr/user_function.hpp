#pragma once

// The body of a user's element-wise kernel, for one choice of types, as a graph calls it.

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/dtype.hpp"

namespace hetra::expr {

struct UserFunction {
  enum class Role : std::uint8_t {
    input,    ///< One element.
    table,    ///< A whole array, which the body indexes.
    output,   ///< Comes in with the value that it starts from, and is a result.
    builtin,  ///< An input that the user did not declare, and whose name the body may take.
  };
  struct Parameter {
    std::string name;
    /// Never float16, which is computed as float32.
    DType type;
    Role role;

    auto operator<=>(const Parameter&) const = default;
  };

  std::string name;
  std::string preamble;
  std::string body;
  /// In the order of a call's arguments.
  std::vector<Parameter> parameters;
  /// What each placeholder, such as `T`, stands for.
  std::map<std::string, DType> placeholders;
  bool has_loop = false;
  /// Whether a product and a sum may be rounded once. That holds for a whole kernel, so such a
  /// function has its kernel to itself.
  bool contracts = false;

  auto operator<=>(const UserFunction&) const = default;
};

/// The type that a parameter or a body names as NumPy does, such as `float32`.
std::optional<DType> type_named(std::string_view name);

/// The name of the builtin that `_ind.size()` reads.
inline constexpr const char* kSizeBuiltin = "_size";

/// Equal functions have one number, so that a kernel that is defined again is not built again.
using FunctionId = std::uint16_t;

/// Keeps the function for the life of the process.
FunctionId intern(const UserFunction& function);
const UserFunction& user_function(FunctionId id);

}  // namespace hetra::expr
