#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "driver/level_zero/module.hpp"

namespace hetra::driver::level_zero {

/// A kernel on one device.
class Function : Immovable {
 public:
  Function(std::shared_ptr<const Module> module, const char* name);

  /// Lets the kernel follow pointers that it finds in memory or in a struct.
  void allow_indirect_access();
  void launch(ze_command_list_handle_t list, const Grid& grid, std::span<const Argument> arguments,
              ze_event_handle_t signal);

  const LevelZeroDevice& device() const { return module_->device; }
  const KernelFacts& facts() const { return facts_; }
  ze_kernel_handle_t handle() const { return handle_.get(); }

 private:
  std::shared_ptr<const Module> module_;
  Owned<ze_kernel_handle_t> handle_;
  KernelFacts facts_;
  /// A kernel holds its arguments, so only one thread at a time may set them and append it.
  std::mutex mutex_;
};

class LevelZeroKernel final : public Kernel {
 public:
  /// There is a module for each device.
  LevelZeroKernel(std::span<const std::shared_ptr<const Module>> modules, const char* name);

  const std::shared_ptr<Function>& on(const Device& device) const;
  NativeHandle native() const override { return functions_[0]->handle(); }

 private:
  std::vector<std::shared_ptr<Function>> functions_;
};

}  // namespace hetra::driver::level_zero
