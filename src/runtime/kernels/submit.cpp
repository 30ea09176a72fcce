// Checks a launch of a user's kernel, since a driver answers a bad one with a code or a crash.

#include <algorithm>
#include <cstring>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "runtime/devices/registry.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/kernels/host_kernels.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/command.hpp"

namespace hetra {
namespace {

using ArgumentKind = KernelArgument::Kind;
using driver::volume;
using Form = driver::Argument::Form;

/// More than any device can run, and few enough that products of sizes cannot overflow.
constexpr std::size_t kMaxWorkItems = std::size_t{1} << 56;

driver::Extents extents_of(const Range::Sizes& sizes) {
  driver::Extents extents{1, 1, 1};
  std::ranges::reverse_copy(sizes, extents.begin());
  return extents;
}

/// In SYCL's order again.
std::string shown(const driver::Extents& extents, unsigned rank) {
  std::string text = "[";
  for (unsigned axis = rank; axis-- != 0;) append(text, extents[axis], axis != 0 ? ", " : "]");
  return text;
}

std::string shown(ArgumentKind kind, std::size_t size) {
  if (kind == ArgumentKind::pointer) return "USM memory";
  if (kind == ArgumentKind::local) return "local memory";
  const char* what = kind == ArgumentKind::integer ? "an integer"
                     : kind == ArgumentKind::real  ? "a floating-point number"
                                                   : "a value";
  return size != 0 ? cat(what, " of ", size, " bytes") : what;
}

bool is_value(ArgumentKind kind) {
  return kind != ArgumentKind::pointer && kind != ArgumentKind::local;
}

bool suits(const KernelArgument& argument, const driver::Parameter& parameter) {
  const ArgumentKind given = argument.kind();
  if (parameter.size != 0 && (given == ArgumentKind::local || argument.size() != parameter.size)) {
    return false;
  }
  if (!parameter.kind) return true;
  const bool either_is_raw = given == ArgumentKind::bytes || parameter.kind == ArgumentKind::bytes;
  return parameter.kind == given || (either_is_raw && is_value(given) && is_value(*parameter.kind));
}

class Launch {
 public:
  Launch(const Queue& queue, const runtime::KernelImpl& kernel)
      : queue_(queue),
        kernel_(kernel),
        facts_(facts_for(queue, kernel)),
        is_on_host_(queue.device().info().has_aspect_host),
        limits_(queue.device().kernel_device().info()) {}

  void set_range(const Range& range) {
    const std::size_t rank = range.global.size();
    if (rank < 1 || rank > 3) {
      fail(Errc::kernel_range, "a range has one to three dimensions, not ", rank);
    }
    if (!range.local.empty() && range.local.size() != rank) {
      fail(Errc::value, "the global range has ", rank, " dimensions and the local one ",
           range.local.size(), "; give both the same number");
    }
    grid_ = {static_cast<unsigned>(rank), extents_of(range.global), facts_.required_group};
    std::size_t room = kMaxWorkItems;
    for (const std::size_t extent : grid_.global) {
      if (extent > room) {
        refuse("its range ", shown(grid_.global, rank), " is too large; split the work");
      }
      room /= std::max<std::size_t>(extent, 1);
    }
    if (!range.local.empty()) grid_.local = extents_of(range.local);
    if (grid_.local) check_group(*grid_.local);
  }

  void set_arguments(std::span<const KernelArgument> given) {
    const auto& [parameters, takes_unnamed_local] = kernel_.entry.signature;
    const bool has_unnamed = takes_unnamed_local && given.size() == parameters.size() + 1 &&
                             given.back().kind() == ArgumentKind::local;
    if (given.size() != parameters.size() && !has_unnamed) {
      fail(Errc::kernel_argument, "kernel '", kernel_.name, "' takes ", parameters.size(),
           " arguments, but ", given.size(), " were given");
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (i < parameters.size() && !suits(given[i], parameters[i])) {
        refuse_argument(i, "must be ",
                        shown(parameters[i].kind.value_or(ArgumentKind::bytes), parameters[i].size),
                        ", not ", shown(given[i].kind(), given[i].size()));
      }
      arguments_.push_back(lower(given[i], i));
    }
  }

  Event run(Dependencies dependencies) const {
    Event event = runtime::run_command(
        queue_, blocks_, dependencies, [&](driver::Queue& on, driver::Done done) {
          const runtime::Span span(Activity::kernel, queue_.impl(), kernel_.name);
          if (volume(grid_.global) == 0) return;
          driver::Kernel& kernel = *kernel_.entry.kernel;
          if (!is_on_host_) return on.launch(kernel, grid_, arguments_, done);
          on.call([&] { runtime::run_on_host(kernel, grid_, arguments_); }, done);
        });
    // A peer's context knows nothing of this kernel, so it has to end before that goes on.
    if (uses_peer_) event.wait();
    return event;
  }

 private:
  static const driver::KernelFacts& facts_for(const Queue& queue,
                                              const runtime::KernelImpl& kernel) {
    if (kernel.bundle.context() != queue.context()) {
      fail(Errc::kernel_submit, "kernel '", kernel.name, "' was built for ",
           kernel.bundle.devices(), " in another context than that of ", queue,
           "; build it for this queue");
    }
    return kernel.facts_on(queue.device(), Errc::kernel_submit);
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... reason) const {
    fail(Errc::kernel_submit, "cannot run kernel '", kernel_.name, "': ", reason...);
  }

  template <class... Parts>
  [[noreturn]] void refuse_argument(std::size_t index, const Parts&... reason) const {
    const auto& parameters = kernel_.entry.signature.parameters;
    const std::string declaration = index < parameters.size() ? parameters[index].declaration : "";
    fail(Errc::kernel_argument, "argument ", index,
         declaration.empty() ? "" : cat(" (", declaration, ")"), " of kernel '", kernel_.name, "' ",
         reason...);
  }

  void check_group(const driver::Extents& group) const {
    const auto& limits = limits_.max_work_item_sizes;
    if (facts_.required_group && group != *facts_.required_group) {
      refuse("it requires work-groups of ", shown(*facts_.required_group, 3), ", not ",
             shown(group, grid_.rank));
    }
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
      if (group[axis] == 0 || grid_.global[axis] % group[axis] != 0) {
        refuse("work-groups of ", shown(group, grid_.rank), " do not divide the range ",
               shown(grid_.global, grid_.rank), "; round the range up");
      }
      if (group[axis] > limits[2 - axis]) {
        refuse("work-groups of ", shown(group, grid_.rank), " exceed the device's ",
               shown({limits[2], limits[1], limits[0]}, grid_.rank));
      }
    }
    if (volume(group) > facts_.info.work_group_size) {
      refuse("work-groups of ", shown(group, grid_.rank), " exceed its work_group_size of ",
             facts_.info.work_group_size);
    }
  }

  driver::Argument lower(const KernelArgument& argument, std::size_t index) {
    if (const auto& region = argument.region()) {
      add_memory(region->memory(), index);
      if (is_on_host_) return runtime::host_argument(runtime::address_of(*region), region->size());
      return driver::Argument::holding(runtime::address_of(*region), Form::pointer);
    }
    if (argument.kind() == ArgumentKind::local) {
      // OpenCL refuses a size of zero.
      const std::size_t bytes = std::max<std::size_t>(argument.size(), 1);
      const std::size_t most = limits_.local_mem_size;
      local_bytes_ = round_up(local_bytes_, driver::kLocalAlignment) + std::min(bytes, most + 1);
      if (facts_.local_bytes + local_bytes_ > most) {
        refuse_argument(index, "takes the kernel's local memory beyond the device's ", most,
                        " bytes");
      }
      return {{}, bytes, Form::local};
    }
    if (argument.kind() == ArgumentKind::pointer) {
      void* address = nullptr;
      std::memcpy(static_cast<void*>(&address), argument.value(), sizeof address);
      return driver::Argument::holding(address, Form::pointer);
    }
    return driver::Argument::holding(argument.value(), Form::indirect, argument.size());
  }

  void add_memory(const Memory& memory, std::size_t index) {
    if (memory.is_usable_on(queue_)) {
      blocks_.push_back(&memory.impl());
    } else if (runtime::has_peer_access(queue_.device(), memory.device())) {
      memory.queue().wait();
      uses_peer_ = true;
    } else {
      refuse_argument(index, "is memory of another context or device (", memory.device(),
                      "); copy it to ", queue_);
    }
  }

  const Queue& queue_;
  const runtime::KernelImpl& kernel_;
  const driver::KernelFacts& facts_;
  const bool is_on_host_;
  const DeviceInfo& limits_;
  driver::Grid grid_{};
  SmallVector<driver::Argument, 16> arguments_;
  SmallVector<runtime::Block*, 16> blocks_;
  std::size_t local_bytes_ = 0;
  bool uses_peer_ = false;
};

}  // namespace

LocalMemory LocalMemory::for_array(DType dtype, std::span<const std::size_t> shape) {
  std::size_t bytes = size_of(dtype);
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      fail(Errc::value, "local memory of this shape is larger than any device has");
    }
  }
  return {bytes};
}

KernelArgument::KernelArgument(Kind kind, const void* value, std::size_t size)
    : kind_(kind), size_(size) {
  if (value == nullptr || size == 0 || kind == Kind::local ||
      (kind == Kind::pointer && size != sizeof(void*))) {
    fail(Errc::kernel_argument, "these ", size, " bytes are no kernel argument of their kind");
  }
  value_.append({static_cast<const std::byte*>(value), size});
  if (kind == Kind::pointer) {
    void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), value, size);
    region_ = Region::find(address);
  }
}

Event Queue::submit(const Kernel& kernel, std::initializer_list<KernelArgument> arguments,
                    const Range& range, Dependencies dependencies) const {
  return submit(kernel, std::span(arguments), range, dependencies);
}

Event Queue::submit(const Kernel& kernel, std::span<const KernelArgument> arguments,
                    const Range& range, Dependencies dependencies) const {
  Launch launch(*this, kernel.impl());
  launch.set_range(range);
  launch.set_arguments(arguments);
  return launch.run(dependencies);
}

}  // namespace hetra
