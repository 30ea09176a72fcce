#pragma once

// The part of the driver interface that is about kernels. See driver.hpp.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/resource.hpp"
#include "hetra/detail/driver_values.hpp"
#include "hetra/scalar.hpp"

namespace hetra::driver {

class Device;

/// Sizes in the order of OpenCL and CUDA: the fastest first, and one for a dimension not in use.
using Extents = std::array<std::size_t, 3>;

constexpr std::size_t volume(const Extents& extents) {
  return extents[0] * extents[1] * extents[2];
}

struct Grid {
  unsigned rank;
  /// In work-items; none is zero.
  Extents global;
  /// Divides `global`. Without it the back end chooses.
  std::optional<Extents> local;
};

/// For a back end whose driver does not choose: the largest work-group that divides `global`, of a
/// few hundred work-items at most, with no more than `most` in all and `limits` along each axis.
Extents choose_group(const Extents& global, std::size_t most, const Extents& limits);

/// Each argument of local memory starts at a multiple of this.
inline constexpr std::size_t kLocalAlignment = 16;

struct Argument {
  enum class Form : std::uint8_t {
    value,        ///< `held` starts with the value.
    indirect,     ///< `held` has the address of the value.
    pointer,      ///< `held` has a pointer into the context's memory.
    host_memory,  ///< `held` points to `size` bytes that no driver allocated; for an OpenCL CPU.
    local,        ///< `size` bytes of local memory.
  };

  template <class T>
  static Argument holding(T value, Form form, std::size_t size = sizeof(T)) {
    Argument argument{{}, size, form};
    std::memcpy(argument.held.bytes.data(), static_cast<const void*>(&value), sizeof value);
    return argument;
  }

  const void* address() const {
    const void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), &held, sizeof address);
    return address;
  }
  /// The bytes that the kernel gets.
  const void* bytes() const { return form == Form::indirect ? address() : &held; }

  Element held;
  std::size_t size;
  Form form;
};

/// What is known of a kernel's parameter; the rest is left empty.
struct Parameter {
  std::optional<ArgumentKind> kind = std::nullopt;
  std::size_t size = 0;
  /// As in the source, for messages.
  std::string declaration = {};
  /// An image, a sampler or the like. A driver would take whatever it was given for its handle.
  bool is_opaque = false;
};

struct Signature {
  std::vector<Parameter> parameters;
  /// Whether a last argument of local memory may follow, to size an `extern __shared__` array.
  bool takes_unnamed_local = false;
};

/// What bounds a kernel's launches on a device.
struct KernelFacts {
  KernelInfo info;
  /// What the kernel declares itself.
  std::size_t local_bytes = 0;
  std::optional<Extents> required_group;
};

/// A loaded function, to be launched on queues of the context and devices that it was made for.
class Kernel : public Resource {};

/// Compiled code. It is destroyed after its kernels, though perhaps while one of them runs.
class Program : public Resource {
 public:
  struct Entry {
    std::unique_ptr<Kernel> kernel;
    Signature signature;
  };

  explicit Program(BundleState state) : state(state) {}

  // These are only called on an executable program.

  virtual std::vector<std::string> kernel_names() = 0;
  /// `name` is one of those.
  virtual Entry find(const std::string& name) = 0;
  /// Called before the kernel's first launch. The runtime fills in `num_args`.
  virtual KernelFacts describe(Kernel& kernel, Device& device) = 0;

  const BundleState state;
};

}  // namespace hetra::driver
