// CUDA through its driver API. Each GPU is a platform of its own, since GPUs do not share memory
// unasked.

#include <bit>
#include <set>

#include "base/text.hpp"
#include "driver/cuda/device.hpp"
#include "driver/cuda/program.hpp"
#include "driver/cuda/queue.hpp"

namespace hetra::driver {
namespace cuda {
namespace {

class CudaContext final : public Context {
 public:
  explicit CudaContext(CudaDevice& device) : device_(device), context_(device.context()) {}

  std::unique_ptr<Queue> create_queue(Device&, bool profiling) override {
    return create_stream(device_, profiling);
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
  void finish_foreign_work() override {
    const Current current(context_);
    api().check(api().cuCtxSynchronize(), "finish queued work");
  }

  std::string export_memory(void* allocation) override {
    const Current current(context_);
    CUipcMemHandle_st handle{};
    api().check(api().cuIpcGetMemHandle(&handle, reinterpret_cast<DevicePointer>(allocation)),
                "export memory");
    return {handle.bytes.begin(), handle.bytes.end()};
  }
  std::shared_ptr<void> import_memory(std::string_view exported) override {
    CUipcMemHandle_st handle{};
    exported.copy(handle.bytes.data(), handle.bytes.size());
    const Current current(context_);
    DevicePointer mapped = 0;
    api().check(api().cuIpcOpenMemHandle(&mapped, handle, kIpcLazyPeerAccess),
                "map another process's memory");
    return {std::bit_cast<void*>(mapped), [context = context_](void* pointer) {
              const Current closing(context);
              api().cuIpcCloseMemHandle(reinterpret_cast<DevicePointer>(pointer));
            }};
  }

  std::string compiler_identity(Device&) override { return device_.compiler().identity(); }
  std::string compile(Device&, const std::string& source) override {
    return device_.compiler().compile(source);
  }
  std::unique_ptr<Kernel> load(Device&, const std::string& binary, const char* name) override {
    return load_generated(device_, binary, name);
  }
  bool loading_waits() const override { return true; }

  std::unique_ptr<Program> build(const KernelSource& source, std::span<Device* const>,
                                 BundleState state) override {
    return build_program(device_, source, state);
  }
  std::unique_ptr<Program> link(std::span<Program* const> objects, std::span<Device* const>,
                                std::string_view options) override {
    return link_programs(device_, objects, options);
  }

  Adopted<Queue> adopt_queue(NativeHandle stream) override {
    constexpr std::uintptr_t kStreamPerThread = 2;  // CU_STREAM_PER_THREAD
    const Current current(context_);
    CUctx_st* its_context = nullptr;
    api().check(api().cuStreamGetCtx(static_cast<CUstream_st*>(stream), &its_context),
                "adopt a stream");
    if (its_context != context_) {
      fail(Errc::value, "the stream is not of this GPU's primary context; pass one that is");
    }
    return {.object = borrow_stream(device_, stream),
            .devices = {device_.native()},
            .is_per_thread = reinterpret_cast<std::uintptr_t>(stream) == kStreamPerThread};
  }
  Adopted<Event> adopt_event(NativeHandle event) override {
    if (event == nullptr) fail(Errc::value, "the native event is null");
    return {borrow_event(device_, event)};
  }

  NativeHandle native() const override { return context_; }

 private:
  CudaDevice& device_;
  CUctx_st* const context_;
};

class CudaPlatform final : public Platform {
 public:
  explicit CudaPlatform(int ordinal)
      : Platform({Backend::cuda, "NVIDIA CUDA", "NVIDIA Corporation",
                  cat("CUDA ", driver_version_text())}) {
    int handle = 0;
    api().check(api().cuDeviceGet(&handle, ordinal), "find a device");
    devices.push_back(std::make_unique<CudaDevice>(*this, handle));
  }

  std::unique_ptr<Context> create_context(std::span<Device* const>) override {
    return std::make_unique<CudaContext>(gpu());
  }

  Adopted<Context> adopt_context(NativeHandle context) override {
    CUctx_st* before = nullptr;
    int its_device = -1;
    api().cuCtxGetCurrent(&before);
    if (api().cuCtxSetCurrent(static_cast<CUctx_st*>(context)) == kSuccess) {
      api().cuCtxGetDevice(&its_device);
      api().cuCtxSetCurrent(before);
    }
    if (its_device != gpu().handle) return {};
    if (context != gpu().context()) {
      fail(Errc::value, "this is not the GPU's primary context, which is the one that hetra uses");
    }
    return {std::make_unique<CudaContext>(gpu()), {gpu().native()}};
  }

 private:
  CudaDevice& gpu() const { return static_cast<CudaDevice&>(*devices[0]); }
};

}  // namespace
}  // namespace cuda

Platforms discover_cuda() {
  if (cuda::driver_version() < 12000) {
    fail(Errc::driver, "NVIDIA's driver is for CUDA ", cuda::driver_version_text(),
         "; install one for CUDA 12 or later");
  }
  int count = 0;
  cuda::api().check(cuda::api().cuDeviceGetCount(&count), "count its devices");
  if (count == 0) fail(Errc::driver, "CUDA sees no GPU; check CUDA_VISIBLE_DEVICES");
  Platforms platforms;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    platforms.push_back(std::make_unique<cuda::CudaPlatform>(ordinal));
  }
  return platforms;
}

std::vector<Finding> diagnose_cuda() {
  std::vector<Finding> findings{try_opening(
      "CUDA driver", [] { return cat(cuda::api().path, ", CUDA ", cuda::driver_version_text()); })};
  if (findings[0].works) {
    // Which NVRTC is needed depends on the driver and the GPU.
    findings.push_back(try_opening("NVRTC", [] {
      std::set<std::string> paths;
      for (const auto& platform : discover_cuda()) {
        paths.insert(static_cast<cuda::CudaDevice&>(*platform->devices[0]).compiler().path());
      }
      return join({paths.begin(), paths.end()}, ", ");
    }));
  }
  return findings;
}

}  // namespace hetra::driver
