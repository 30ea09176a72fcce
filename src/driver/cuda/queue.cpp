#include "driver/cuda/queue.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "driver/cuda/program.hpp"

namespace hetra::driver::cuda {
namespace {

constexpr Extents kMaxGrid{std::numeric_limits<int>::max(), 65535, 65535};
constexpr Extents kMaxBlock{1024, 1024, 64};

class CudaEvent final : public Event {
 public:
  /// The start of a command on a profiling queue.
  struct Start {
    Start(Clock& clock, CUctx_st* context, CUstream_st* stream)
        : epoch(clock.recent_epoch()), submitted(epoch->now()), marker(context, stream, true) {}

    std::shared_ptr<const Clock::Epoch> epoch;
    std::uint64_t submitted;
    Marker marker;
  };

  CudaEvent(CUctx_st* context, CUstream_st* stream, std::unique_ptr<Start> start)
      : end_(context, stream, start != nullptr), start_(std::move(start)) {}
  CudaEvent(CUctx_st* context, NativeHandle borrowed) : end_(context, borrowed) {}

  void wait() override { end_.wait(); }
  EventStatus status() override {
    const Current current(end_.context);
    const int result = api().cuEventQuery(end_.handle);
    if (result == kNotReady) return EventStatus::submitted;
    api().check(result, "finish queued work");
    return EventStatus::complete;
  }
  EventTimes times() override {
    const std::uint64_t start = start_->epoch->time_of(start_->marker);
    return {std::min(start_->submitted, start), start, start_->epoch->time_of(end_)};
  }
  NativeHandle native() const override { return end_.handle; }

 private:
  Marker end_;
  std::unique_ptr<Start> start_;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(CudaDevice& device, bool profiling)
      : stream_(device.context()), clock_(profiling ? &device.clock() : nullptr) {
    const Current current(stream_.context);
    api().check(api().cuStreamCreate(&stream_.handle, kStreamNonBlocking), "create a stream");
  }
  CudaQueue(CudaDevice& device, NativeHandle borrowed) : stream_(device.context(), borrowed) {}

  void copy(void* target, const void* source, std::size_t bytes, Done done) override {
    enqueue(done, [&] {
      copy_bytes(reinterpret_cast<DevicePointer>(target), reinterpret_cast<DevicePointer>(source),
                 bytes);
    });
  }

  void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
            Done done) override {
    const auto start = reinterpret_cast<DevicePointer>(target);
    enqueue(done, [&] {
      if (pattern.size() <= sizeof(unsigned)) return set_words(start, bytes, pattern);
      // CUDA has no wider word: write the pattern once, then double what is there.
      for (std::size_t at = 0; at < pattern.size(); at += sizeof(unsigned)) {
        set_words(start + at, sizeof(unsigned), pattern.subspan(at, sizeof(unsigned)));
      }
      for (std::size_t filled = pattern.size(); filled < bytes; filled *= 2) {
        copy_bytes(start + filled, start, std::min(filled, bytes - filled));
      }
    });
  }

  void launch(Kernel& given, const Grid& grid, std::span<const Argument> arguments,
              Done done) override {
    const auto& kernel = static_cast<CudaKernel&>(given);
    const Extents block =
        grid.local ? *grid.local : choose_group(grid.global, kernel.most_threads, kMaxBlock);
    Extents blocks{};
    for (std::size_t axis = 0; axis < blocks.size(); ++axis) {
      blocks[axis] = ceil_div(grid.global[axis], block[axis]);
      if (blocks[axis] > kMaxGrid[axis]) {
        fail(Errc::kernel_submit, "CUDA runs at most ", kMaxGrid[axis], " work-groups along this ",
             "dimension, not ", blocks[axis], "; put the long dimension last, or split the work");
      }
    }

    // Local memory is one dynamic block, and a parameter gets its offset there.
    SmallVector<const void*, 32> values;
    SmallVector<unsigned, 32> offsets;
    offsets.reserve(arguments.size());
    std::size_t local_bytes = 0;
    for (const Argument& argument : arguments) {
      if (argument.form == Argument::Form::local) {
        offsets.push_back(round_up(local_bytes, kLocalAlignment));
        local_bytes = offsets.back() + argument.size;
      }
      values.push_back(argument.form == Argument::Form::local ? &offsets.back() : argument.bytes());
    }

    enqueue(done, [&] {
      const int result = api().cuLaunchKernel(
          kernel.function, blocks[0], blocks[1], blocks[2], block[0], block[1], block[2],
          local_bytes, stream_.handle, const_cast<void**>(values.data()), nullptr);
      if (result != kSuccess) api().report(result, "launch a kernel", Errc::kernel_submit);
    });
  }

  std::unique_ptr<Event> record() override {
    std::unique_ptr<Event> done;
    enqueue(&done, [] {});
    return done;
  }
  void wait_for(Event& event) override {
    const Current current(stream_.context);
    api().check(
        api().cuStreamWaitEvent(stream_.handle, static_cast<CUevent_st*>(event.native()), 0),
        "order two streams");
  }
  void finish() override {
    const Current current(stream_.context);
    api().check(api().cuStreamSynchronize(stream_.handle), "finish queued work");
  }
  bool finish_if_soon() override {
    const Current current(stream_.context);
    const auto deadline = std::chrono::steady_clock::now() + kShortWait;
    int result = kNotReady;
    while (result == kNotReady) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      result = api().cuStreamQuery(stream_.handle);
    }
    api().check(result, "finish queued work");
    return true;
  }

  NativeHandle native() const override { return stream_.handle; }

 private:
  template <class Command>
  void enqueue(Done done, const Command& command) {
    const Current current(stream_.context);
    if (done == nullptr) return command();
    auto start = clock_ != nullptr
                     ? std::make_unique<CudaEvent::Start>(*clock_, stream_.context, stream_.handle)
                     : nullptr;
    command();
    *done = std::make_unique<CudaEvent>(stream_.context, stream_.handle, std::move(start));
  }

  void copy_bytes(DevicePointer target, DevicePointer source, std::size_t bytes) const {
    api().check(api().cuMemcpyAsync(target, source, bytes, stream_.handle), "copy memory");
  }

  void set_words(DevicePointer target, std::size_t bytes, std::span<const std::byte> word) const {
    unsigned value = 0;
    std::memcpy(&value, word.data(), word.size());
    const std::size_t count = bytes / word.size();
    api().check(word.size() == 1   ? api().cuMemsetD8Async(target, value, count, stream_.handle)
                : word.size() == 2 ? api().cuMemsetD16Async(target, value, count, stream_.handle)
                                   : api().cuMemsetD32Async(target, value, count, stream_.handle),
                "fill memory");
  }

  Held<CUstream_st, &Api::cuStreamDestroy> stream_;
  /// Null unless the queue is profiling.
  Clock* clock_ = nullptr;
};

}  // namespace

std::unique_ptr<Queue> create_stream(CudaDevice& device, bool profiling) {
  return std::make_unique<CudaQueue>(device, profiling);
}

std::unique_ptr<Queue> borrow_stream(CudaDevice& device, NativeHandle stream) {
  return std::make_unique<CudaQueue>(device, stream);
}

std::unique_ptr<Event> borrow_event(CudaDevice& device, NativeHandle event) {
  return std::make_unique<CudaEvent>(device.context(), event);
}

}  // namespace hetra::driver::cuda
