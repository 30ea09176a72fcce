// CUDA through its driver API. Each GPU is a platform of its own, since GPUs do not share memory
// unasked, and all its contexts use the primary context, as other CUDA libraries do.

#include <array>
#include <bit>
#include <limits>

#include "base/lazy.hpp"
#include "base/text.hpp"
#include "driver/cuda/api.hpp"
#include "driver/cuda/nvrtc.hpp"
#include "driver/driver.hpp"

namespace hetra::driver {
namespace cuda {
namespace {

using DevicePointer = unsigned long long;

int attribute(int device, int name) {
  int value = 0;
  api().check(api().cuDeviceGetAttribute(&value, name, device), "describe a device");
  return value;
}

int driver_version() {
  int version = 0;
  api().check(api().cuDriverGetVersion(&version), "tell its version");
  return version;
}

DeviceInfo describe(int device) {
  std::array<char, 256> name{};
  api().check(api().cuDeviceGetName(name.data(), name.size(), device), "name a device");
  std::size_t memory = 0;
  api().check(api().cuDeviceTotalMem(&memory, device), "describe a device");
  const auto count = [&](int which) { return static_cast<unsigned>(attribute(device, which)); };
  const bool maps_host_memory = attribute(device, kCanMapHostMemory) != 0;
  return {
      .backend = Backend::cuda,
      .device_type = DeviceType::gpu,
      .name = name.data(),
      .vendor = "NVIDIA Corporation",
      .driver_version = cat("CUDA ", driver_version() / 1000, ".", driver_version() % 1000 / 10),
      .max_compute_units = count(kMultiprocessorCount),
      .max_work_group_size = count(kMaxThreadsPerBlock),
      .global_mem_size = memory,
      .global_mem_cache_size = count(kL2CacheSize),
      .local_mem_size = count(kSharedMemoryPerBlock),
      .max_mem_alloc_size = memory,
      .has_aspect_fp16 = true,
      .has_aspect_fp64 = true,
      .has_aspect_usm_device_allocations = true,
      .has_aspect_usm_shared_allocations = maps_host_memory,
      .has_aspect_usm_host_allocations = maps_host_memory,
  };
}

/// Makes a context current on this thread, then gives another library's back. A thread that had
/// none keeps ours, so that the next call has nothing to switch. If switching fails, the call that
/// needed the context reports it.
class Current : Pinned {
 public:
  explicit Current(CUctx_st* context) noexcept {
    api().cuCtxGetCurrent(&previous_);
    if (previous_ == context) {
      previous_ = nullptr;
    } else {
      api().cuCtxSetCurrent(context);
    }
  }
  ~Current() {
    if (previous_ != nullptr) api().cuCtxSetCurrent(previous_);
  }

 private:
  CUctx_st* previous_ = nullptr;
};

/// Owns an event, stream or module.
template <class Handle, int (*Api::*Destroy)(Handle*)>
struct Owned : Pinned {
  explicit Owned(CUctx_st* context) : context(context) {}
  ~Owned() {
    const Current current(context);
    if (handle != nullptr) (api().*Destroy)(handle);
  }

  CUctx_st* const context;
  Handle* handle = nullptr;
};

class CudaEvent final : public Event {
 public:
  CudaEvent(CUctx_st* context, CUstream_st* stream) : event_(context) {
    const Current current(context);
    api().check(api().cuEventCreate(&event_.handle, kEventDisableTiming), "create an event");
    api().check(api().cuEventRecord(event_.handle, stream), "record an event");
  }

  void wait() override {
    const Current current(event_.context);
    api().check(api().cuEventSynchronize(event_.handle), "finish queued work");
  }
  EventStatus status() override {
    const Current current(event_.context);
    const int result = api().cuEventQuery(event_.handle);
    if (result == kNotReady) return EventStatus::submitted;
    api().check(result, "finish queued work");
    return EventStatus::complete;
  }
  CUevent_st* handle() const { return event_.handle; }

 private:
  Owned<CUevent_st, &Api::cuEventDestroy> event_;
};

class CudaKernel final : public Kernel {
 public:
  CudaKernel(CUctx_st* context, const std::string& binary, const char* name) : module_(context) {
    const Current current(context);
    api().check(api().cuModuleLoadData(&module_.handle, binary.c_str()), "load a kernel");
    api().check(api().cuModuleGetFunction(&function_, module_.handle, name), "find a kernel");
  }
  CUfunc_st* handle() const { return function_; }

 private:
  Owned<CUmod_st, &Api::cuModuleUnload> module_;
  CUfunc_st* function_ = nullptr;
};

class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(CUctx_st* context) : stream_(context) {
    const Current current(context);
    api().check(api().cuStreamCreate(&stream_.handle, kStreamNonBlocking), "create a stream");
  }

  void copy(void* target, const void* source, std::size_t bytes) override {
    const Current current(stream_.context);
    api().check(api().cuMemcpyAsync(reinterpret_cast<DevicePointer>(target),
                                    reinterpret_cast<DevicePointer>(source), bytes, stream_.handle),
                "copy memory");
  }

  void launch(Kernel& kernel, Grid grid, std::span<const Argument> arguments) override {
    if (grid.groups > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
      fail(Errc::value, "a CUDA grid cannot have ", grid.groups, " blocks; split the work");
    }
    SmallVector<const void*, 32> values;
    for (const Argument& argument : arguments) values.push_back(&argument.value);
    const Current current(stream_.context);
    api().check(api().cuLaunchKernel(static_cast<CudaKernel&>(kernel).handle(), grid.groups, 1, 1,
                                     grid.group_size, 1, 1, 0, stream_.handle,
                                     const_cast<void**>(values.data()), nullptr),
                "launch a kernel");
  }

  std::unique_ptr<Event> record() override {
    return std::make_unique<CudaEvent>(stream_.context, stream_.handle);
  }
  void wait_for(Event& event) override {
    const Current current(stream_.context);
    api().check(api().cuStreamWaitEvent(stream_.handle, static_cast<CudaEvent&>(event).handle(), 0),
                "order two streams");
  }
  void finish() override {
    const Current current(stream_.context);
    api().check(api().cuStreamSynchronize(stream_.handle), "finish queued work");
  }

 private:
  Owned<CUstream_st, &Api::cuStreamDestroy> stream_;
};

class CudaContext final : public Context {
 public:
  explicit CudaContext(int device) : device_(device) {
    api().check(api().cuDevicePrimaryCtxRetain(&context_, device), "open the device");
  }
  ~CudaContext() override { api().cuDevicePrimaryCtxRelease(device_); }

  std::unique_ptr<Queue> create_queue(Device&, bool) override {
    return std::make_unique<CudaQueue>(context_);
  }

  // Shared memory is mapped pinned memory, like host memory: managed memory could oversubscribe
  // the card, and is not coherent on every system.
  void* allocate(Device&, UsmKind kind, std::size_t bytes) override {
    const Current current(context_);
    DevicePointer on_device = 0;
    void* on_host = nullptr;
    const int result =
        kind == UsmKind::device
            ? api().cuMemAlloc(&on_device, bytes)
            : api().cuMemHostAlloc(&on_host, bytes, kHostAllocPortable | kHostAllocDeviceMap);
    if (result == kOutOfMemory) return nullptr;
    api().check(result, "allocate memory");
    return kind == UsmKind::device ? std::bit_cast<void*>(on_device) : on_host;
  }
  void free(void* pointer, UsmKind kind, std::size_t) noexcept override {
    const Current current(context_);
    if (kind == UsmKind::device) {
      api().cuMemFree(reinterpret_cast<DevicePointer>(pointer));
    } else {
      api().cuMemFreeHost(pointer);
    }
  }
  bool shares_device_memory() const override { return true; }

  std::string compiler_identity(Device&) override { return compiler().identity(); }
  std::string compile(Device&, const std::string& source) override {
    return compiler().compile(source);
  }
  std::unique_ptr<Kernel> load(Device&, const std::string& binary, const char* name) override {
    return std::make_unique<CudaKernel>(context_, binary, name);
  }

 private:
  const Nvrtc& compiler() {
    return compiler_.get([&] {
      return Nvrtc(driver_version() / 1000, 10 * attribute(device_, kCapabilityMajor) +
                                                attribute(device_, kCapabilityMinor));
    });
  }

  int device_;
  CUctx_st* context_ = nullptr;
  Lazy<Nvrtc> compiler_;
};

class CudaPlatform final : public Platform {
 public:
  explicit CudaPlatform(int ordinal) {
    api().check(api().cuDeviceGet(&device_, ordinal), "find a device");
    devices.push_back(std::make_unique<Device>(*this, Dialect::cuda, describe(device_)));
  }
  std::unique_ptr<Context> create_context(std::span<Device* const>) override {
    return std::make_unique<CudaContext>(device_);
  }

 private:
  int device_ = 0;
};

}  // namespace
}  // namespace cuda

Platforms discover_cuda() {
  int count = 0;
  cuda::api().check(cuda::api().cuDeviceGetCount(&count), "count its devices");
  if (count == 0) fail(Errc::driver, "CUDA sees no GPU; check CUDA_VISIBLE_DEVICES");
  Platforms platforms;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    platforms.push_back(std::make_unique<cuda::CudaPlatform>(ordinal));
  }
  return platforms;
}

}  // namespace hetra::driver
