#include "driver/level_zero/context.hpp"

#include <map>

#include "base/text.hpp"
#include "driver/level_zero/memory.hpp"
#include "driver/level_zero/program.hpp"
#include "driver/level_zero/queue.hpp"

namespace hetra::driver::level_zero {
namespace {

class LevelZeroContext final : public Context {
 public:
  LevelZeroContext(ze_context_handle_t handle, Owned<ze_context_handle_t> owned,
                   std::span<Device* const> members)
      : owned_(std::move(owned)),
        handle_(handle),
        members_(members.begin(), members.end()),
        signals_(handle) {}

  std::unique_ptr<Queue> create_queue(Device& device, bool profiling) override {
    if (profiling && !device.info.has_aspect_queue_profiling) {
      fail(Errc::queue_creation, device.info.name, " has no timer; leave enable_profiling out");
    }
    auto list = std::make_shared<CommandList>(handle_, ours(device));
    const std::scoped_lock lock(mutex_);
    return queue_of(std::move(list), profiling);
  }

  void* allocate(Device& device, UsmKind kind, std::size_t bytes) override {
    return allocate_usm(handle_, ours(device), kind, bytes);
  }
  void free(void* pointer, UsmKind, std::size_t) noexcept override { free_usm(handle_, pointer); }
  // The specification promises an allocation only to the device that it was made for.
  bool shares_device_memory() const override { return members_.size() == 1; }

  std::string compiler_identity(Device& device) override {
    return generated_identity(ours(device));
  }
  std::string compile(Device& device, const std::string& source) override {
    return compile_generated(handle_, ours(device), source);
  }
  std::unique_ptr<Kernel> load(Device& device, const std::string& binary,
                               const char* name) override {
    return load_generated(handle_, ours(device), binary, name);
  }

  std::unique_ptr<Program> build(const KernelSource& source, std::span<Device* const> devices,
                                 BundleState state) override {
    return build_program(handle_, source, devices, state);
  }
  std::unique_ptr<Program> link(std::span<Program* const> objects, std::span<Device* const> devices,
                                std::string_view options) override {
    return link_programs(handle_, objects, devices, options);
  }

  Adopted<Queue> adopt_queue(NativeHandle given) override {
    if (given == nullptr) fail(Errc::value, "the native command list is null");
    auto* handle = static_cast<ze_command_list_handle_t>(given);
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<CommandList> list = lists_[handle].lock();
    if (list == nullptr) {
      if (members_.size() != 1) {
        fail(Errc::value, "hetra cannot tell which of the context's ", members_.size(),
             " devices this command list is of; hide the others with ONEAPI_DEVICE_SELECTOR");
      }
      list = std::make_shared<CommandList>(handle_, ours(*members_[0]), handle);
    }
    NativeHandle device = list->device.native();
    return {queue_of(std::move(list), false), {device}};
  }

  Adopted<Event> adopt_event(NativeHandle given) override {
    if (given == nullptr) fail(Errc::value, "the native event is null");
    return {std::make_unique<LevelZeroEvent>(
        std::make_shared<const Signal>(Signal{static_cast<ze_event_handle_t>(given), nullptr}))};
  }

  NativeHandle native() const override { return handle_; }

 private:
  /// The caller holds the mutex.
  std::unique_ptr<Queue> queue_of(std::shared_ptr<CommandList> list, bool profiling) {
    std::erase_if(lists_, [](const auto& entry) { return entry.second.expired(); });
    lists_[list->handle] = list;
    return wrap_list(std::move(list), signals_, profiling);
  }

  Owned<ze_context_handle_t> owned_;
  ze_context_handle_t handle_;
  std::vector<Device*> members_;
  SignalPool signals_;
  std::mutex mutex_;
  std::map<ze_command_list_handle_t, std::weak_ptr<CommandList>> lists_;
};

}  // namespace

std::unique_ptr<Context> open_context(const Driver& driver, std::span<Device* const> members) {
  const auto description = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  auto owned = create<ze_context_handle_t>("create a context", api().zeContextCreate, driver.handle,
                                           &description);
  ze_context_handle_t handle = owned.get();
  return std::make_unique<LevelZeroContext>(handle, std::move(owned), members);
}

std::unique_ptr<Context> borrow_context(ze_context_handle_t handle,
                                        std::span<Device* const> members) {
  return std::make_unique<LevelZeroContext>(handle, nullptr, members);
}

}  // namespace hetra::driver::level_zero
