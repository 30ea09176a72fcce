#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/export.hpp"
#include "hetra/scalar.hpp"

namespace hetra {

/// A value for a specialization constant of a SPIR-V module.
struct Specialization {
  /// The constant's id in the module.
  std::uint32_t id;
  /// As many bytes as the constant has.
  std::string value;

  /// Whether the ids and the values are equal.
  friend bool operator==(const Specialization&, const Specialization&) = default;
};

/// A specialization constant that a module declares.
struct SpecializationInfo {
  /// Its id in the module.
  std::uint32_t id;
  /// Empty if the module gives none.
  std::string name;
  /// With the constant's type. A kernel's integers have no sign, and read as unsigned.
  Scalar default_value;
};

/// In the order of their ids. Throws unless `spirv` is a SPIR-V module.
HETRA_API std::vector<SpecializationInfo> parse_spirv_specializations(std::string_view spirv);

}  // namespace hetra
