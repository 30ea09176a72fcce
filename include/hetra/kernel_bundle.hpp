#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hetra/context.hpp"
#include "hetra/detail/driver_values.hpp"
#include "hetra/export.hpp"
#include "hetra/kernel.hpp"
#include "hetra/spirv.hpp"

namespace hetra {
namespace runtime {
struct BundleImpl;
}

/// SPIR-V and PTX by how they start, CUDA C++ by its `__global__` or `__device__`, else OpenCL C.
HETRA_API Language guess_language(std::string_view code);

/// Compiled code for some devices of a context. Copies name the same bundle.
///
/// A failed build throws `Errc::compilation` with the compiler's log.
class HETRA_API KernelBundle {
 public:
  /// For hetra's own use.
  explicit KernelBundle(std::shared_ptr<runtime::BundleImpl> impl) : impl_(std::move(impl)) {}

  /// An executable bundle for `devices`, or if none are given for all of the context's.
  static KernelBundle build(const Context& context, const KernelSource& source,
                            std::span<const Device> devices = {});
  /// An object bundle, for `link`. The arguments are those of `build`.
  static KernelBundle compile(const Context& context, const KernelSource& source,
                              std::span<const Device> devices = {});
  /// An executable bundle from objects of one context and one set of devices.
  static KernelBundle link(std::span<const KernelBundle> objects, std::string_view options = {});
  /// A compiled or built `cl_program` of the context, for those of its devices that it has code
  /// for. PoCL does not tell which those are once a program is built for only some of its devices;
  /// this then throws, unless `devices` names them. For the host, the program is of the default
  /// context of its `kernel_device`.
  static KernelBundle from_native(const Context& context, NativeHandle handle,
                                  std::span<const Device> devices = {});

  /// The context that it was made in.
  const Context& context() const;
  /// The devices that it has code for, in the context's order.
  std::span<const Device> devices() const;
  /// Whether it is an object or can be run.
  BundleState state() const;

  /// The sorted names of its kernels. An object bundle has none.
  std::span<const std::string> kernel_names() const;
  /// Whether it has a kernel of this name.
  bool has_kernel(std::string_view name) const;
  /// Throws, listing the kernels that there are, if none has this name.
  Kernel kernel(std::string_view name) const;

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  runtime::BundleImpl& impl() const { return *impl_; }
  /// Whether both name the same bundle.
  friend bool operator==(const KernelBundle&, const KernelBundle&) = default;

 private:
  std::shared_ptr<runtime::BundleImpl> impl_;
};

}  // namespace hetra
