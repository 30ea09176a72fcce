#pragma once

/// \file
/// Element-wise kernels of your own, written in C.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/array.hpp"
#include "hetra/export.hpp"

namespace hetra {

/// The optional parts of an `ElementwiseKernel`.
struct ElementwiseKernelOptions {
  /// What errors and profiles call the kernel.
  std::string_view name = "kernel";
  /// Functions, types, constants and macros that the body uses.
  std::string_view preamble = {};
  /// Lets the compiler round `a * b + c` once. That is faster, but the last bits may then differ
  /// between devices, and the kernel does not fuse with its neighbours.
  bool fma = false;
};

/// A function of arrays whose body, in C, computes one element of each output.
///
/// It broadcasts its arguments, takes any strides, and runs on their queue. On a GPU it fuses with
/// the operations around it. The host needs an OpenCL driver for CPUs to build it.
///
/// \code
/// const hetra::ElementwiseKernel leaky("T x, T slope", "T y", "y = x > 0 ? x : slope * x");
/// const hetra::Array y = leaky(x, 0.1);
/// \endcode
class HETRA_API ElementwiseKernel {
 public:
  /// `inputs` and `outputs` are lists such as "float32 x, T y". A type is the name of a `DType`,
  /// or a capital letter that the arguments decide. A `raw` input is a whole array, which the body
  /// indexes. Throws `Errc::value` if a list cannot be read.
  ElementwiseKernel(std::string_view inputs, std::string_view outputs, std::string_view body,
                    const ElementwiseKernelOptions& options = {});

  /// The number of inputs.
  std::size_t nin() const;
  /// The number of outputs.
  std::size_t nout() const;

  /// Runs the kernel on its inputs, which arrays for all the outputs may follow, and returns the
  /// outputs. `size` is the number of elements, if only raw arrays and scalars are given.
  ///
  /// The first call with new types or on a new device builds the body, and throws
  /// `Errc::compilation` with the line of any mistake.
  std::vector<Array> call(std::span<const Operand> arguments,
                          std::optional<std::int64_t> size = std::nullopt) const;

  /// As `call`, for a kernel with one output. Throws `Errc::type` if it has several.
  template <std::convertible_to<Operand>... Arguments>
  Array operator()(const Arguments&... arguments) const {
    return call_for_one(std::array<Operand, sizeof...(Arguments)>{Operand(arguments)...});
  }

 private:
  class Impl;
  Array call_for_one(std::span<const Operand> arguments) const;

  std::shared_ptr<Impl> impl_;
};

}  // namespace hetra
