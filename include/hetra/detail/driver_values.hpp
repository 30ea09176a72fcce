#pragma once

// The plain values that pass between users and back ends.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "hetra/enums.hpp"
#include "hetra/spirv.hpp"

namespace hetra {

/// When a command was submitted, began and ended, in nanoseconds on its device's clock.
struct EventTimes {
  std::uint64_t submit;
  std::uint64_t start;
  std::uint64_t end;
};

/// A driver or library that hetra looked for.
struct Finding {
  std::string name;
  bool works;
  /// Where it is, or else why it does not work and what to install.
  std::string detail;
};

/// What to build a kernel bundle from. It does not keep what it points to alive.
struct KernelSource {
  Language language;
  /// The text, or for SPIR-V the bytes.
  std::string_view code;
  /// For the compiler, as on its command line.
  std::string_view options = {};
  std::span<const Specialization> specializations = {};
};

enum class BundleState : std::uint8_t {
  object,      ///< Compiled, and still to be linked.
  executable,  ///< Its kernels can be submitted.
};

/// What a kernel says of itself on a device. `kernel_info.def` describes the fields.
struct KernelInfo {
#define HETRA_KERNEL_DESCRIPTOR(type, name, c_name, description) type name = 0;
#include "hetra/kernel_info.def"
};

/// `bytes` are a value of any type, such as a struct.
enum class ArgumentKind : std::uint8_t { pointer, local, integer, real, bytes };

}  // namespace hetra
