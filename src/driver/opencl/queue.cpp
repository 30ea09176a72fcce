#include "driver/opencl/queue.hpp"

#include <atomic>
#include <mutex>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "driver/opencl/program.hpp"

namespace hetra::driver::opencl {
namespace {

class OpenClEvent final : public Event {
 public:
  explicit OpenClEvent(Owned<cl_event> event) : event_(std::move(event)) {}

  void wait() override {
    cl_event event = event_.get();
    check(api().clWaitForEvents(1, &event), "finish queued work");
  }
  EventStatus status() override {
    const auto state =
        query<cl_int>(api().clGetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (state < 0) report(state, "finish queued work");
    if (state == CL_COMPLETE) return EventStatus::complete;
    return state == CL_RUNNING ? EventStatus::running : EventStatus::submitted;
  }
  EventTimes times() override {
    const auto time = [&](cl_profiling_info name) {
      cl_ulong value = 0;
      check(api().clGetEventProfilingInfo(event_.get(), name, sizeof value, &value, nullptr),
            "time an event");
      return value;
    };
    return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_START),
            time(CL_PROFILING_COMMAND_END)};
  }
  NativeHandle native() const override { return event_.get(); }

 private:
  Owned<cl_event> event_;
};

class OpenClQueue final : public Queue {
 public:
  OpenClQueue(Owned<cl_command_queue> queue, const Usm& usm)
      : queue_(std::move(queue)), usm_(usm) {}

  void copy(void* target, const void* source, std::size_t bytes, Done done) override {
    enqueue(done, [&](cl_event* event) { usm_.copy(queue_.get(), target, source, bytes, event); });
  }
  void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
            Done done) override {
    enqueue(done, [&](cl_event* event) { usm_.fill(queue_.get(), target, bytes, pattern, event); });
  }
  void prefetch(const void* shared, std::size_t bytes) override {
    usm_.prefetch(queue_.get(), shared, bytes);
  }

  void launch(Kernel& kernel, const Grid& grid, std::span<const Argument> arguments,
              Done done) override {
    std::vector<HostBuffer> buffers;
    enqueue(done, [&](cl_event* event) {
      auto* handle = static_cast<cl_kernel>(kernel.native());
      const std::scoped_lock lock(static_cast<OpenClKernel&>(kernel).mutex);
      for (cl_uint i = 0; i < arguments.size(); ++i) set_argument(handle, i, arguments[i], buffers);
      const cl_int result = api().clEnqueueNDRangeKernel(
          queue_.get(), handle, grid.rank, nullptr, grid.global.data(),
          grid.local ? grid.local->data() : nullptr, 0, nullptr, event);
      if (result != CL_SUCCESS) report(result, "launch a kernel", Errc::kernel_submit);
    });
    for (const HostBuffer& buffer : buffers) read_back(buffer);
  }

  std::unique_ptr<Event> record() override {
    cl_event marker = nullptr;
    check(api().clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &marker), "record an event");
    return started(marker);
  }
  void wait_for(Event& event) override {
    auto* handle = static_cast<cl_event>(event.native());
    backlog_.fetch_add(1, std::memory_order_relaxed);
    check(api().clEnqueueBarrierWithWaitList(queue_.get(), 1, &handle, nullptr),
          "order two queues");
  }
  void finish() override {
    backlog_.store(0, std::memory_order_relaxed);
    check(api().clFinish(queue_.get()), "finish queued work");
  }
  bool finish_if_soon() override {
    if (backlog_.load(std::memory_order_relaxed) != 0) return false;
    finish();
    return true;
  }

  NativeHandle native() const override { return queue_.get(); }

 private:
  static constexpr unsigned kMaxBacklog = 4096;

  /// A buffer around memory of the host. A driver for CPUs uses that in place.
  struct HostBuffer {
    Owned<cl_mem> handle;
    std::size_t bytes;
  };

  /// `command` takes the place for OpenCL's event, or null.
  template <class Command>
  void enqueue(Done done, const Command& command) {
    // A driver may queue commands without bound, each holding memory.
    if (backlog_.fetch_add(1, std::memory_order_relaxed) >= kMaxBacklog) {
      const BlockingScope blocking;
      finish();
    }
    if (done == nullptr) return command(nullptr);
    cl_event event = nullptr;
    command(&event);
    *done = started(event);
  }

  std::unique_ptr<Event> started(cl_event event) const {
    auto wrapped = wrap_event(Owned<cl_event>(event));
    check(api().clFlush(queue_.get()), "start queued work");
    return wrapped;
  }

  cl_mem wrap(const Argument& argument, std::vector<HostBuffer>& buffers) const {
    if (argument.size == 0) return nullptr;
    auto* context = query<cl_context>(api().clGetCommandQueueInfo, queue_.get(), CL_QUEUE_CONTEXT);
    buffers.push_back({create("use the host's memory", api().clCreateBuffer, context,
                              CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, argument.size,
                              const_cast<void*>(argument.address())),
                       argument.size});
    return buffers.back().handle.get();
  }

  /// Only mapping a buffer promises that the host's memory has what a kernel wrote.
  void read_back(const HostBuffer& buffer) const {
    constexpr const char* kAction = "update the host's memory";
    cl_int result = CL_SUCCESS;
    void* mapped =
        api().clEnqueueMapBuffer(queue_.get(), buffer.handle.get(), CL_FALSE, CL_MAP_READ, 0,
                                 buffer.bytes, 0, nullptr, nullptr, &result);
    check(result, kAction);
    check(api().clEnqueueUnmapMemObject(queue_.get(), buffer.handle.get(), mapped, 0, nullptr,
                                        nullptr),
          kAction);
  }

  void set_argument(cl_kernel kernel, cl_uint index, const Argument& argument,
                    std::vector<HostBuffer>& buffers) const {
    using enum Argument::Form;
    cl_int result = CL_SUCCESS;
    if (argument.form == pointer && argument.address() == nullptr) {
      // NVIDIA's driver takes a null SVM pointer, but then refuses the launch.
      result = api().clSetKernelArg(kernel, index, sizeof(cl_mem), nullptr);
    } else if (argument.form == pointer) {
      result = usm_.set_argument(kernel, index, argument.address());
    } else if (argument.form == host_memory) {
      cl_mem buffer = wrap(argument, buffers);
      result = api().clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&buffer));
    } else {
      result = api().clSetKernelArg(kernel, index, argument.size,
                                    argument.form == local ? nullptr : argument.bytes());
    }
    if (result != CL_SUCCESS) report(result, cat("pass argument ", index), Errc::kernel_argument);
  }

  Owned<cl_command_queue> queue_;
  const Usm& usm_;
  std::atomic<unsigned> backlog_ = 0;
};

}  // namespace

std::unique_ptr<Queue> wrap_queue(Owned<cl_command_queue> queue, const Usm& usm) {
  return std::make_unique<OpenClQueue>(std::move(queue), usm);
}

std::unique_ptr<Event> wrap_event(Owned<cl_event> event) {
  return std::make_unique<OpenClEvent>(std::move(event));
}

}  // namespace hetra::driver::opencl
