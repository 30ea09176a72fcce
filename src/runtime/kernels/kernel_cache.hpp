#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/hash.hpp"
#include "base/once_map.hpp"
#include "driver/driver.hpp"
#include "hetra/small_vector.hpp"

namespace hetra::runtime {

/// Integers that determine a generated kernel's source.
using KernelKey = SmallVector<std::uint64_t, 16>;

/// The name of the one kernel in a generated source.
inline constexpr const char* kKernelName = "hetra_kernel";

/// The generated kernels of one device in one context.
class KernelCache : Immovable {
 public:
  KernelCache(driver::Context& context, driver::Device& device)
      : context_(context), device_(device) {}

  /// Calls `generate` for the source only the first time that `key` is seen. If the driver would
  /// then block until the device is idle, `wait` comes first, as that can be interrupted.
  template <class Generate, class Wait>
  driver::Kernel& get(const KernelKey& key, const Generate& generate, const Wait& wait) {
    if (const auto* known = kernels_.find(key)) return **known;
    if (context_.loading_waits()) wait();
    return *kernels_.get(key, [&] { return build(generate()); });
  }

 private:
  struct Hash {
    std::size_t operator()(const KernelKey& key) const { return stable_hash(key); }
  };

  /// Loads the kernel from the disk cache, or else compiles it and saves it there.
  std::unique_ptr<driver::Kernel> build(const std::string& source);

  driver::Context& context_;
  driver::Device& device_;
  OnceMap<KernelKey, std::unique_ptr<driver::Kernel>, Hash> kernels_;
};

}  // namespace hetra::runtime
