// The commands of SyclQueue: kernels, copies, fills, hints and barriers.

#include <array>

#include "convert.hpp"
#include "runtime/docstrings/commands.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const QueueObject&;

Range::Sizes sizes_from(nb::handle object, const char* name) {
  Range::Sizes sizes;
  if (!nb::isinstance<nb::iterable>(object)) {
    wrong_type(name, "a list of one to three sizes", object);
  }
  for (const nb::handle size : object) sizes.push_back(size_from(size, name));
  return sizes;
}

Event submit(Self self, Any kernel, Any args, Any global, Any local, Any events) {
  if (!is_list_or_tuple(args)) wrong_type("args", "a list or tuple", args);
  std::vector<KernelArgument> arguments;
  arguments.reserve(nb::len(args));
  for (const nb::handle item : args) {
    arguments.push_back(kernel_argument_from(item, arguments.size()));
  }
  Range range{sizes_from(global, "gS")};
  if (!local.is_none()) {
    range.local = sizes_from(local, "lS");
    if (range.local.empty()) throw Error(Errc::value, "lS is empty; pass None to have it chosen");
  }
  return self.queue.submit(required<Kernel>(kernel, "kernel"), arguments, range,
                           events_from(events));
}

/// The bytes of a memory object or a contiguous array; nothing for any other object.
std::optional<Region> usm_from(nb::handle object, bool writable) {
  if (const auto* memory = instance<MemoryObject>(object)) return memory->region();
  const Array* array = instance<Array>(object);
  if (array == nullptr) return std::nullopt;
  if (writable && !array->writable()) {
    throw Error(Errc::value, "the array to be written is read-only");
  }
  if (!array->is_c_contiguous() && !array->is_f_contiguous()) {
    throw Error(Errc::value, "the array is not contiguous; assign to it, or pass a copy");
  }
  return array->region();
}

/// The first `count` bytes. As in dpctl, zero or too many means all.
Region usm_part(nb::handle object, nb::handle count, bool writable) {
  const auto region = usm_from(object, writable);
  if (!region) wrong_type("mem", "USM memory (a _Memory) or a usm_ndarray", object);
  const std::size_t bytes = size_from(count, "count");
  return bytes == 0 || bytes > region->size() ? *region : region->first(bytes);
}

/// One side of a copy.
class Side {
 public:
  Side(nb::handle object, const char* name, bool writable) : region(open(object, name, writable)) {}

 private:
  Region open(nb::handle object, const char* name, bool writable) {
    if (auto usm = usm_from(object, writable)) return *usm;
    if (PyObject_CheckBuffer(object.ptr()) == 0) {
      wrong_type(name, "USM memory (a _Memory), a usm_ndarray or a buffer", object);
    }
    return buffer_.emplace(object, writable).region();
  }

  std::optional<Bytes> buffer_;

 public:
  const Region region;
};

struct Transfer {
  Transfer(nb::handle dest, nb::handle src)
      : target(dest, "dest", true), source(src, "src", false) {}

  Side target;
  Side source;
};

void copy_now(Self self, nb::handle dest, nb::handle src, std::size_t bytes) {
  const Transfer sides(dest, src);
  const Interruption interruption;
  self.queue.copy_and_wait(sides.target.region, sides.source.region.first(bytes));
}

Event copy_later(Self self, nb::handle dest, nb::handle src, std::size_t bytes, nb::handle events) {
  const Interruption interruption;
  const auto sides = shared_with_core<Transfer>(dest, src);
  Event event =
      self.queue.copy(sides->target.region, sides->source.region.first(bytes), events_from(events));
  if (!usm_from(dest, false) || !usm_from(src, false)) self.queue.keep_alive(sides, event);
  return event;
}

std::size_t bytes_in(nb::handle count, nb::handle dtype) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(size_from(count, "count"), size_of(element_type_from(dtype)),
                             &bytes)) {
    throw Error(Errc::value, "count is more than any memory holds");
  }
  return bytes;
}

Event memset_later(Self self, Any mem, Any value, Any count, Any events) {
  const std::array pattern{static_cast<std::byte>(integer_from(value, "val"))};
  return self.queue.fill(usm_part(mem, count, true), pattern, events_from(events));
}

void bind_submission(nb::class_<QueueObject>& queue) {
  const auto define = [&](const std::string& name, auto function, const char* doc) {
    const std::string signature =
        "def " + name +
        "(self, kernel: SyclKernel, args: collections.abc.Sequence[object], "
        "gS: collections.abc.Sequence[int], lS: collections.abc.Sequence[int] | None = None, "
        "dEvents: collections.abc.Iterable[SyclEvent] | None = None) -> SyclEvent";
    queue.def(name.c_str(), function, "kernel"_a, "args"_a, "gS"_a, "lS"_a = nb::none(),
              "dEvents"_a = nb::none(), nb::sig(signature.c_str()), doc, kInterruptible);
  };
  define("submit_async", submit, command_docs::kSubmitAsync);
  define(
      "submit",
      [](Self self, Any kernel, Any args, Any global, Any local, Any events) {
        Event event = submit(self, kernel, args, global, local, events);
        wait_on(event);
        return event;
      },
      command_docs::kSubmit);

  queue
      .def(
          "submit_barrier",
          [](Self self, Any events) { return self.queue.submit_barrier(events_from(events)); },
          "dependent_events"_a = nb::none(), kInterruptible,
          nb::sig("def submit_barrier(self, dependent_events: "
                  "collections.abc.Iterable[SyclEvent] | None = None) -> SyclEvent"),
          command_docs::kSubmitBarrier)
      .def(
          "_submit_keep_args_alive",
          [](Self self, Any args, Any events) {
            Event event = self.queue.submit_barrier(events_from(events));
            self.queue.keep_alive(shared_with_core<nb::object>(nb::borrow(args)), event);
            return event;
          },
          "args"_a, "dEvents"_a);
}

void bind_copies(nb::class_<QueueObject>& queue) {
  queue
      .def(
          "memcpy",
          [](Self self, Any dest, Any src, Any count) {
            copy_now(self, dest, src, size_from(count, "count"));
          },
          "dest"_a, "src"_a, "count"_a, command_docs::kMemcpy)
      .def(
          "memcpy_async",
          [](Self self, Any dest, Any src, Any count, Any events) {
            return copy_later(self, dest, src, size_from(count, "count"), events);
          },
          "dest"_a, "src"_a, "count"_a, "dEvents"_a = nb::none(), command_docs::kMemcpyAsync)
      .def(
          "copy",
          [](Self self, Any dest, Any src, Any count, Any dtype) {
            copy_now(self, dest, src, bytes_in(count, dtype));
          },
          "dest"_a, "src"_a, "count"_a, "dtype"_a = "u1", command_docs::kCopy)
      .def(
          "copy_async",
          [](Self self, Any dest, Any src, Any count, Any events, Any dtype) {
            return copy_later(self, dest, src, bytes_in(count, dtype), events);
          },
          "dest"_a, "src"_a, "count"_a, "dEvents"_a = nb::none(), "dtype"_a = "u1",
          command_docs::kCopyAsync);
}

}  // namespace

void bind_commands(nb::class_<QueueObject>& queue) {
  bind_submission(queue);
  bind_copies(queue);
  queue
      .def("memset_async", memset_later, "mem"_a, "val"_a, "count"_a = 0, "dEvents"_a = nb::none(),
           command_docs::kMemsetAsync)
      .def(
          "memset",
          [](Self self, Any mem, Any value, Any count) {
            wait_on(memset_later(self, mem, value, count, {Py_None}));
          },
          "mem"_a, "val"_a, "count"_a = 0, command_docs::kMemset)
      .def(
          "prefetch",
          [](Self self, Any mem, Any count) { self.queue.prefetch(usm_part(mem, count, false)); },
          "mem"_a, "count"_a = 0, command_docs::kPrefetch)
      .def(
          "mem_advise", [](Self, Any mem, Any count, int) { usm_part(mem, count, false); }, "mem"_a,
          "count"_a, "advice"_a, command_docs::kMemAdvise);
}

}  // namespace hetra::python
