#include "driver/opencl/context.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "driver/opencl/device.hpp"
#include "driver/opencl/program.hpp"
#include "driver/opencl/queue.hpp"

namespace hetra::driver::opencl {
namespace {

cl_command_queue_properties properties_of(cl_command_queue queue) {
  return query<cl_command_queue_properties>(api().clGetCommandQueueInfo, queue,
                                            CL_QUEUE_PROPERTIES);
}

class OpenClContext final : public Context {
 public:
  OpenClContext(Owned<cl_context> context, const Usm& usm)
      : context_(std::move(context)),
        usm_(usm),
        // SVM belongs to the context, but the extension's device memory to one device.
        shares_(usm.is_svm() || std::ranges::all_of(devices_of(handle()), [](cl_device_id id) {
                  return (device_fact<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) !=
                         0;
                })) {}

  std::unique_ptr<Queue> create_queue(Device& device, bool profiling) override {
    const cl_command_queue_properties properties = profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    return wrap_queue(
        create("create a queue", api().clCreateCommandQueue, handle(), id_of(device), properties),
        usm_);
  }

  void* allocate(Device& device, UsmKind kind, std::size_t bytes) override {
    return usm_.allocate(handle(), device, kind, bytes);
  }
  void free(void* pointer, UsmKind, std::size_t) noexcept override { usm_.free(handle(), pointer); }
  bool shares_device_memory() const override { return shares_; }

  std::string compiler_identity(Device& device) override {
    return cat(device.info.name, "; ", device.info.version, "; ", device.info.driver_version, "; ",
               generated_options(device));
  }
  std::string compile(Device& device, const std::string& source) override {
    return compile_generated(handle(), device, source);
  }
  std::unique_ptr<Kernel> load(Device& device, const std::string& binary,
                               const char* name) override {
    return load_generated(handle(), device, binary, name);
  }

  std::unique_ptr<Program> build(const KernelSource& source, std::span<Device* const> devices,
                                 BundleState state) override {
    return build_program(handle(), source, ids_of(devices), state);
  }
  std::unique_ptr<Program> link(std::span<Program* const> objects, std::span<Device* const> devices,
                                std::string_view options) override {
    return link_programs(handle(), objects, ids_of(devices), options);
  }

  Adopted<Queue> adopt_queue(NativeHandle given) override {
    auto queue = retain(api().clRetainCommandQueue, given);
    check_ours(api().clGetCommandQueueInfo, queue.get(), CL_QUEUE_CONTEXT);
    const cl_command_queue_properties properties = properties_of(queue.get());
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      fail(Errc::value, "this OpenCL queue runs out of order; pass an in-order one");
    }
    auto* device = query<cl_device_id>(api().clGetCommandQueueInfo, queue.get(), CL_QUEUE_DEVICE);
    return {wrap_queue(std::move(queue), usm_),
            {device},
            (properties & CL_QUEUE_PROFILING_ENABLE) != 0};
  }

  Adopted<Event> adopt_event(NativeHandle given) override {
    auto event = retain(api().clRetainEvent, given);
    check_ours(api().clGetEventInfo, event.get(), CL_EVENT_CONTEXT);
    auto* queue =
        query<cl_command_queue>(api().clGetEventInfo, event.get(), CL_EVENT_COMMAND_QUEUE);
    if (queue != nullptr) check(api().clFlush(queue), "start queued work");
    return {wrap_event(std::move(event)),
            {},
            queue != nullptr && (properties_of(queue) & CL_QUEUE_PROFILING_ENABLE) != 0};
  }

  Adopted<Program> adopt_program(NativeHandle given) override {
    auto program = retain(api().clRetainProgram, given);
    check_ours(api().clGetProgramInfo, program.get(), CL_PROGRAM_CONTEXT);
    return wrap_program(std::move(program));
  }

  NativeHandle native() const override { return handle(); }

 private:
  cl_context handle() const { return context_.get(); }

  template <class Get, class Handle>
  void check_ours(Get function, Handle object, cl_uint context_query) const {
    if (query<cl_context>(function, object, context_query) != handle()) {
      fail(Errc::value, "the native handle is of another context; adopt that context first");
    }
  }

  Owned<cl_context> context_;
  const Usm& usm_;
  bool shares_;
};

}  // namespace

std::unique_ptr<Context> wrap_context(Owned<cl_context> context, const Usm& usm) {
  return std::make_unique<OpenClContext>(std::move(context), usm);
}

}  // namespace hetra::driver::opencl
