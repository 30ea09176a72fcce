#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "hetra/detail/driver_values.hpp"
#include "hetra/dtype.hpp"
#include "hetra/export.hpp"
#include "hetra/region.hpp"
#include "hetra/small_vector.hpp"

namespace hetra {
namespace runtime {
struct KernelImpl;
}

class Array;

/// A function of a KernelBundle, which it keeps alive. Copies name the same kernel.
class HETRA_API Kernel {
 public:
  /// For hetra's own use.
  explicit Kernel(std::shared_ptr<runtime::KernelImpl> impl) : impl_(std::move(impl)) {}

  /// Its name in the source.
  const std::string& name() const;
  /// Its limits on the first device of its bundle.
  const KernelInfo& info() const;
  /// Its limits on one of its bundle's devices.
  const KernelInfo& info(Device device) const;

  /// The driver's own handle; see NativeHandle.
  NativeHandle native() const;
  /// For hetra's own use.
  runtime::KernelImpl& impl() const { return *impl_; }

 private:
  std::shared_ptr<runtime::KernelImpl> impl_;
};

/// The work-items of a launch, in one to three dimensions. The order is SYCL's, the fastest last,
/// so {2, 3, 5} is OpenCL's and CUDA's 5, 3, 2.
struct Range {
  /// One size for each dimension.
  using Sizes = SmallVector<std::size_t, 3>;

  /// All the work-items.
  Sizes global;
  /// A work-group. If empty, one that divides `global` is chosen.
  Sizes local = {};
};

/// Memory that each work-group gets for itself.
struct HETRA_API LocalMemory {
  /// Room for an array of this shape.
  static LocalMemory for_array(DType dtype, std::span<const std::size_t> shape);

  /// Its size for each work-group.
  std::size_t bytes;
};

/// One argument of a kernel: a number, memory, an array or local memory.
class HETRA_API KernelArgument {
 public:
  /// The kinds of arguments.
  using Kind = ArgumentKind;

  // NOLINTBEGIN(google-explicit-constructor): these stand for arguments.
  /// A number, whose C++ type must be that of the kernel's parameter.
  template <class T>
    requires std::is_arithmetic_v<T>
  KernelArgument(T value)
      : KernelArgument(std::integral<T> ? Kind::integer : Kind::real, &value, sizeof value) {}
  /// A pointer to the start of a region.
  KernelArgument(Region region) : kind_(Kind::pointer), region_(std::move(region)) {}
  /// A pointer to the start of a block.
  KernelArgument(Memory memory) : KernelArgument(Region(std::move(memory))) {}
  /// A pointer to the first element. Throws unless the array is contiguous.
  KernelArgument(const Array& array);
  /// A pointer to local memory.
  KernelArgument(LocalMemory local) : kind_(Kind::local), size_(local.bytes) {}
  // NOLINTEND(google-explicit-constructor)

  /// A copy of the `size` bytes at `value`. A pointer given in this way that is not into a Memory
  /// goes to the driver unchecked.
  KernelArgument(Kind kind, const void* value, std::size_t size);

  /// Which kind it is.
  Kind kind() const { return kind_; }
  /// The bytes of the value, or of the local memory.
  std::size_t size() const { return size_; }
  /// The memory that it points to, if it was made from some.
  const std::optional<Region>& region() const { return region_; }
  /// The value, unless it is a region or local memory.
  const std::byte* value() const { return value_.data(); }

 private:
  Kind kind_;
  std::size_t size_ = sizeof(void*);
  std::optional<Region> region_;
  SmallVector<std::byte, 16> value_;
};

}  // namespace hetra
