#pragma once

// The parameters of a user's element-wise kernel, and the types that a call gives them.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/array.hpp"

namespace hetra {

struct KernelSignature {
  struct Parameter {
    std::string name;
    /// As written: the name of a type, or a placeholder such as `T`.
    std::string type_name;
    /// Nothing for a placeholder.
    std::optional<DType> type;
    bool is_raw = false;
  };
  using Types = SmallVector<DType, 16>;

  /// Reads lists such as "float32 x, raw T y".
  KernelSignature(std::string_view kernel, std::string_view input_list,
                  std::string_view output_list);

  /// The type of each parameter. Throws unless the arguments, with or without the outputs, suit
  /// them.
  Types resolve(std::span<const Operand> arguments, bool has_fp64) const;
  bool has(std::string_view name) const;

  std::string kernel;
  /// The inputs, and then the outputs.
  std::vector<Parameter> parameters;
  std::size_t inputs = 0;

 private:
  void add(std::string_view declaration);
  DType type_of(const Parameter& parameter, std::span<const Operand> arguments,
                bool has_fp64) const;
  void check(std::size_t index, const Operand& argument, DType type) const;
};

}  // namespace hetra
