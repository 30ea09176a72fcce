#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/level_zero/device.hpp"

namespace hetra::driver::level_zero {

/// SPIR-V, and how the driver is to build it.
struct Unit {
  std::string spirv;
  std::string flags;
  std::vector<Specialization> constants = {};
};

/// Code that is ready to run on one device.
class Module {
 public:
  /// Builds and links the units. A failure is a `code` error with the log.
  Module(ze_context_handle_t context, const LevelZeroDevice& device, std::span<const Unit> units,
         Errc code);
  /// Loads what `binary` gave.
  Module(ze_context_handle_t context, const LevelZeroDevice& device, const std::string& binary);

  std::string binary() const;
  ze_module_handle_t handle() const { return handle_.get(); }

  const LevelZeroDevice& device;

 private:
  void build(ze_context_handle_t context, const ze_module_desc_t& description, Errc code);
  void check_imports(Errc code) const;

  Owned<ze_module_handle_t> handle_;
};

}  // namespace hetra::driver::level_zero
