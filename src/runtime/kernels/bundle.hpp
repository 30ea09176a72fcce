#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/driver.hpp"
#include "hetra/kernel_bundle.hpp"

namespace hetra::runtime {

struct BundleImpl {
  Context context;
  std::vector<Device> devices;
  std::unique_ptr<driver::Program> program;
  std::vector<std::string> kernel_names;
};

struct KernelImpl {
  /// Throws `failure` unless the bundle is for `device`.
  const driver::KernelFacts& facts_on(Device device, Errc failure) const;

  KernelBundle bundle;
  std::string name;
  driver::Program::Entry entry;
  /// For each device of the bundle.
  std::vector<driver::KernelFacts> facts;
};

}  // namespace hetra::runtime
