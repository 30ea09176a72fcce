#pragma once

#include <memory>
#include <mutex>

#include "driver/level_zero/device.hpp"
#include "driver/level_zero/event.hpp"

namespace hetra::driver::level_zero {

/// An immediate command list. Several queues have one if its handle was lent and then adopted.
struct CommandList {
  CommandList(ze_context_handle_t context, LevelZeroDevice& device);
  CommandList(ze_context_handle_t context, LevelZeroDevice& device,
              ze_command_list_handle_t borrowed);

  ze_context_handle_t context;
  LevelZeroDevice& device;
  /// Whether the driver keeps the commands in order. If not, a barrier must follow each.
  const bool is_in_order;
  const Owned<ze_command_list_handle_t> owned;
  ze_command_list_handle_t handle;
  /// Only one thread at a time may append.
  std::mutex mutex;
};

std::unique_ptr<Queue> wrap_list(std::shared_ptr<CommandList> list, SignalPool& signals,
                                 bool profiling);

}  // namespace hetra::driver::level_zero
