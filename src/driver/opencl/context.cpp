#include "driver/opencl/context.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>

#include "base/blocking.hpp"
#include "base/text.hpp"

namespace hetra::driver::opencl {
namespace {

cl_device_id id_of(Device& device) { return static_cast<OpenClDevice&>(device).id; }

const char* build_options(cl_device_id device) {
  const auto config =
      query<cl_device_fp_config>(api().clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG);
  // Some drivers print warnings to the process's own stderr.
  return (config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0
             ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
             : "-w";
}

void build(cl_program program, cl_device_id device) {
  const cl_int result =
      api().clBuildProgram(program, 1, &device, build_options(device), nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    fail(Errc::driver, "OpenCL could not compile a kernel:\n",
         query<std::string>(api().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG));
  }
  check(result, "compile a kernel");
}

/// The binary of a program that was built for one of its devices.
std::string binary_of(cl_program program) {
  const auto count = query<cl_uint>(api().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  std::vector<std::size_t> sizes(std::max(count, 1U));
  check(api().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof sizes[0],
                               sizes.data(), nullptr),
        "save a kernel");
  std::vector<std::string> binaries(sizes.size());
  std::vector<char*> targets(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    targets[i] = binaries[i].data();
  }
  check(api().clGetProgramInfo(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char*),
                               static_cast<void*>(targets.data()), nullptr),
        "save a kernel");
  return binaries[std::ranges::max_element(sizes) - sizes.begin()];
}

class OpenClEvent final : public Event {
 public:
  explicit OpenClEvent(cl_event event) : event_(event) {}

  void wait() override {
    cl_event event = handle();
    check(api().clWaitForEvents(1, &event), "finish queued work");
  }
  EventStatus status() override {
    const auto state =
        query<cl_int>(api().clGetEventInfo, handle(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (state < 0) report(state, "finish queued work");
    if (state == CL_COMPLETE) return EventStatus::complete;
    return state == CL_RUNNING ? EventStatus::running : EventStatus::submitted;
  }
  cl_event handle() const { return event_.get(); }

 private:
  Owned<cl_event> event_;
};

struct OpenClKernel final : Kernel {
  Owned<cl_kernel> handle;
  /// A cl_kernel holds its arguments, so only one thread at a time may set them and enqueue it.
  std::mutex mutex;
};

class OpenClQueue final : public Queue {
 public:
  OpenClQueue(Owned<cl_command_queue> queue, const Usm& usm)
      : queue_(std::move(queue)), usm_(usm) {}

  void copy(void* target, const void* source, std::size_t bytes) override {
    usm_.copy(queue_.get(), target, source, bytes);
  }

  void launch(Kernel& kernel, Grid grid, std::span<const Argument> arguments) override {
    // A driver may queue commands without bound, each holding memory.
    if (backlog_.fetch_add(1, std::memory_order_relaxed) >= kMaxBacklog) {
      const BlockingScope blocking;
      finish();
    }
    auto& [handle, mutex] = static_cast<OpenClKernel&>(kernel);
    const std::scoped_lock lock(mutex);
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      const Argument& argument = arguments[i];
      const void* pointer = nullptr;
      std::memcpy(static_cast<void*>(&pointer), &argument.value, sizeof pointer);
      check(argument.is_pointer
                ? usm_.set_argument(handle.get(), i, pointer)
                : api().clSetKernelArg(handle.get(), i, argument.size, &argument.value),
            "pass a kernel argument");
    }
    const std::size_t items = grid.groups * grid.group_size;
    check(api().clEnqueueNDRangeKernel(queue_.get(), handle.get(), 1, nullptr, &items,
                                       &grid.group_size, 0, nullptr, nullptr),
          "launch a kernel");
  }

  std::unique_ptr<Event> record() override {
    cl_event marker = nullptr;
    check(api().clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &marker), "record an event");
    auto event = std::make_unique<OpenClEvent>(marker);
    check(api().clFlush(queue_.get()), "start queued work");
    return event;
  }
  void wait_for(Event& event) override {
    cl_event handle = static_cast<OpenClEvent&>(event).handle();
    check(api().clEnqueueBarrierWithWaitList(queue_.get(), 1, &handle, nullptr),
          "order two queues");
  }
  void finish() override {
    backlog_.store(0, std::memory_order_relaxed);
    check(api().clFinish(queue_.get()), "finish queued work");
  }

 private:
  static constexpr unsigned kMaxBacklog = 4096;

  Owned<cl_command_queue> queue_;
  const Usm& usm_;
  std::atomic<unsigned> backlog_ = 0;
};

class OpenClContext final : public Context {
 public:
  OpenClContext(Owned<cl_context> context, const Usm& usm, bool shares)
      : context_(std::move(context)), usm_(usm), shares_(shares) {}

  std::unique_ptr<Queue> create_queue(Device& device, bool profiling) override {
    const cl_command_queue_properties properties = profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    return std::make_unique<OpenClQueue>(create("create a queue", api().clCreateCommandQueue,
                                                context_.get(), id_of(device), properties),
                                         usm_);
  }

  void* allocate(Device& device, UsmKind kind, std::size_t bytes) override {
    return usm_.allocate(context_.get(), id_of(device), kind, bytes);
  }
  void free(void* pointer, UsmKind, std::size_t) noexcept override {
    usm_.free(context_.get(), pointer);
  }
  bool shares_device_memory() const override { return shares_; }

  std::string compiler_identity(Device& device) override {
    return cat(device.info.name, "; ",
               query<std::string>(api().clGetDeviceInfo, id_of(device), CL_DEVICE_VERSION), "; ",
               device.info.driver_version, "; ", build_options(id_of(device)));
  }

  std::string compile(Device& device, const std::string& source) override {
    const char* text = source.c_str();
    const auto program =
        create("read a kernel", api().clCreateProgramWithSource, context_.get(), 1, &text, nullptr);
    build(program.get(), id_of(device));
    return binary_of(program.get());
  }

  std::unique_ptr<Kernel> load(Device& device, const std::string& binary,
                               const char* name) override {
    cl_device_id id = id_of(device);
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const auto program = create("load a kernel", api().clCreateProgramWithBinary, context_.get(), 1,
                                &id, &size, &bytes, nullptr);
    build(program.get(), id);
    auto kernel = std::make_unique<OpenClKernel>();
    kernel->handle = create("find a kernel", api().clCreateKernel, program.get(), name);
    return kernel;
  }

 private:
  Owned<cl_context> context_;
  const Usm& usm_;
  bool shares_;
};

}  // namespace

std::unique_ptr<Context> create_context(cl_platform_id platform, const Usm& usm,
                                        std::span<Device* const> devices) {
  std::vector<cl_device_id> ids;
  bool all_cpus = true;
  for (Device* device : devices) {
    ids.push_back(id_of(*device));
    all_cpus &= device->info.device_type == DeviceType::cpu;
  }
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  auto context = create("create a context", api().clCreateContext, properties.data(),
                        static_cast<cl_uint>(ids.size()), ids.data(), nullptr, nullptr);
  // SVM belongs to the context, but the extension's device memory to one device.
  return std::make_unique<OpenClContext>(std::move(context), usm, usm.is_svm() || all_cpus);
}

}  // namespace hetra::driver::opencl
