// The memory classes.

#include "runtime/memory.hpp"

#include <array>

#include "convert.hpp"
#include "hetra/ipc.hpp"
#include "interop/exchange.hpp"
#include "runtime/docstrings/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const MemoryObject&;

template <UsmKind Kind>
struct MemoryOf : MemoryObject {};

struct IpcMemory : MemoryOf<UsmKind::device> {};

MemoryObject view_of(nb::handle object) {
  if (const auto* memory = instance<MemoryObject>(object)) {
    return {memory->queue, memory->region(), memory->source};
  }
  const Array described = array_from_interface(object);
  return {described.queue(), described.region(), nb::borrow(object)};
}

MemoryObject construct(UsmKind kind, Any other, Any alignment, Any queue, bool copy) {
  const auto allocate = [&](const Queue& on, std::size_t bytes) {
    const std::int64_t aligned = std::max<std::int64_t>(integer_from(alignment, "alignment"), 0);
    return MemoryObject{on, Region::allocate(on, kind, bytes, aligned)};
  };
  const std::optional<Queue> given = queue_from(nb::none(), queue);
  if (PyIndex_Check(other.ptr()) != 0 && instance<Array>(other) == nullptr) {
    const std::int64_t bytes = integer_from(other, "nbytes");
    if (bytes <= 0) throw Error(Errc::value, "the number of bytes must be positive");
    return allocate(given ? *given : Queue::cached(), bytes);
  }
  MemoryObject view = view_of(other);
  const UsmKind its_kind = view.region().memory().kind();
  if (copy) {
    MemoryObject copied = allocate(given.value_or(view.queue), view.region().size());
    const Interruption interruption;
    copied.queue.copy_and_wait(copied.region(), view.region());
    return copied;
  }
  if (its_kind != kind) {
    throw Error(Errc::value, "this is " + std::string(to_string(its_kind)) + " memory, not " +
                                 std::string(to_string(kind)) + " memory; pass copy=True");
  }
  return view;
}

/// As seen from the context that `syclobj` names; nothing if that does not know the memory.
std::optional<UsmKind> kind_in(Self self, nb::handle syclobj) {
  const bool is_known = syclobj.is_none() || context_named_by(syclobj) == self.queue.context();
  return is_known ? std::optional(self.region().memory().kind()) : std::nullopt;
}

nb::object copy_to_host(Self self, Any given) {
  const auto make = [&] {
    return nb::module_::import_("numpy").attr("empty")(self.region().size(), "u1");
  };
  const nb::object target = given.is_none() ? with_room(make) : nb::borrow(given);
  self.queue.copy_and_wait(Bytes(target, true).region(), self.region());
  return target;
}

nb::bytes to_bytes(Self self) {
  const Region region = self.region();
  nb::bytes result = with_room([&] {
    auto made = nb::steal<nb::bytes>(PyBytes_FromStringAndSize(nullptr, region.size()));
    if (!made.is_valid()) throw nb::python_error();
    return made;
  });
  const Interruption interruption;
  self.queue.copy_and_wait(Memory::borrow_host(PyBytes_AS_STRING(result.ptr()), region.size()),
                           region);
  return result;
}

Interface describe_bytes(Self self) {
  const auto size = static_cast<std::int64_t>(self.region().size());
  Interface fields =
      interface_of(Array::within(self.queue, self.region(), DType::uint8, {{size}, {1}}));
  fields["data"] = nb::make_tuple(reinterpret_cast<std::uintptr_t>(self.region().data()), false);
  fields["offset"] = 0;
  return fields;
}

int get_buffer(PyObject* object, Py_buffer* view, int flags) noexcept {
  view->obj = nullptr;
  try {
    const Region region = required<MemoryObject>(object, "the buffer").region();
    if (!wait_for_buffer(region.memory().queue())) return -1;
    return PyBuffer_FillInfo(view, object, region.data(), region.size(), 0, flags);
  } catch (const std::exception& error) {
    return refuse_buffer(error);
  }
}

void bind_base(nb::module_& module) {
  const auto size = [](Self self) { return self.bytes ? self.bytes->size() : 0; };
  const auto queue = [](Self self) { return to_python(self.queue); };
  const auto context = [](Self self) { return Context(self.queue.context()); };
  nb::class_<MemoryObject>(module, "_Memory", nb::is_weak_referenceable(),
                           "Bytes of unified shared memory, and the queue that works on them.")
      .def_prop_ro("nbytes", size, "The number of bytes.")
      .def_prop_ro("size", size, "The same as `nbytes`.")
      .def("__len__", size)
      .def("__sizeof__", [=](Self self) { return sizeof self + size(self); })
      .def_prop_ro("sycl_queue", queue, "The queue that works on the memory.")
      .def_prop_ro("_queue", queue)
      .def_prop_ro("sycl_context", context, "The queue's context.")
      .def_prop_ro("_context", context)
      .def_prop_ro(
          "sycl_device", [](Self self) { return self.queue.device(); }, "The queue's device.")
      .def_prop_ro(
          "reference_obj", [](Self self) { return self.source; },
          "The object that this was made to view, or None.")
      .def_prop_ro("_pointer",
                   [](Self self) {
                     return self.bytes ? reinterpret_cast<std::uintptr_t>(self.bytes->data()) : 0;
                   })
      .def_prop_ro("__sycl_usm_array_interface__", describe_bytes,
                   "The bytes, described for other libraries.")
      .def(
          "get_usm_type",
          [](Self self, Any syclobj) {
            const auto kind = kind_in(self, syclobj);
            return kind ? to_string(*kind) : "unknown";
          },
          "syclobj"_a = nb::none(), memory_docs::kGetUsmType)
      .def(
          "get_usm_type_enum",
          [](Self self, Any syclobj) {
            const auto kind = kind_in(self, syclobj);
            return kind ? 1 + static_cast<int>(*kind) : 0;
          },
          "syclobj"_a = nb::none(), memory_docs::kGetUsmTypeEnum)
      .def("copy_to_host", copy_to_host, "obj"_a = nb::none(), kInterruptible,
           memory_docs::kCopyToHost)
      .def(
          "copy_from_host",
          [](Self self, Any source) {
            self.queue.copy_and_wait(self.region(), Bytes(source, false).region());
          },
          "obj"_a, kInterruptible, memory_docs::kCopyFromHost)
      .def(
          "copy_from_device",
          [](Self self, Any source) {
            self.queue.copy_and_wait(self.region(), view_of(source).region());
          },
          "sycl_usm_ary"_a, kInterruptible, memory_docs::kCopyFromDevice)
      .def(
          "memset",
          [](Self self, Any value) {
            const std::array pattern{static_cast<std::byte>(integer_from(value, "val"))};
            wait_on(self.queue.fill(self.region(), pattern));
          },
          "val"_a = 0, memory_docs::kMemset)
      .def("tobytes", to_bytes, memory_docs::kToBytes)
      .def("__bytes__", to_bytes)
      .def("__repr__", [=](Self self) {
        if (!self.bytes) return std::string("<hetra IPC memory, closed>");
        return "<hetra " + std::string(to_string(self.bytes->memory().kind())) + " memory of " +
               std::to_string(size(self)) + " bytes on " + to_string(self.queue.device()) + ">";
      });
}

template <UsmKind Kind, class... Extras>
void bind_kind(nb::module_& module, const char* name, const char* summary, const char* example,
               const Extras&... extras) {
  std::string doc = summary;
  doc.append("\n").append(memory_docs::kParameters).append(example);
  nb::class_<MemoryOf<Kind>, MemoryObject>(module, name, doc.c_str(), extras...)
      .def(
          "__init__",
          [](MemoryOf<Kind>* self, Any other, Any alignment, Any queue, bool copy) {
            new (self) MemoryOf<Kind>{construct(Kind, other, alignment, queue, copy)};
          },
          "other"_a, "alignment"_a = 0, "queue"_a = nb::none(), "copy"_a = false,
          nb::sig("def __init__(self, other: object, alignment: int = 0, queue: SyclQueue | None = "
                  "None, copy: bool = False) -> None"));
}

void bind_ipc(nb::module_& module) {
  nb::class_<IpcMemory, MemoryOf<UsmKind::device>>(module, "MemoryIPCDevice",
                                                   memory_docs::kIpcClass)
      .def_prop_ro(
          "is_closed", [](const IpcMemory& self) { return !self.bytes; },
          "Whether the mapping has been closed.")
      .def("_close", [](IpcMemory& self) { std::exchange(self.bytes, std::nullopt); });
  module.def("export_ipc_handle", [](Any memory) {
    const std::string handle =
        export_ipc_handle(required<MemoryOf<UsmKind::device>>(memory, "usm_memory").region());
    return nb::bytes(handle.data(), handle.size());
  });
  module.def("open_ipc_handle", [](Any handle, const Device& device, Any nbytes) {
    const std::size_t bytes = size_from(nbytes, "nbytes");
    if (bytes == 0) throw Error(Errc::value, "nbytes must be positive");
    Queue queue = Queue::cached(device);
    const Region region = open_ipc_handle(queue, Bytes(handle, false).text()).first(bytes);
    if (!region.memory().is_usable_on(queue)) queue = region.memory().queue();
    return IpcMemory{{{queue, region}}};
  });
}

}  // namespace

Region MemoryObject::region() const {
  if (!bytes) throw Error(Errc::value, "this IPC mapping has been closed; open its handle again");
  return *bytes;
}

AnyMemory to_python(const Queue& queue, Region region, nb::handle source) {
  const UsmKind kind = region.memory().kind();
  MemoryObject object{queue, std::move(region), nb::borrow(source)};
  if (kind == UsmKind::device) return nb::cast(MemoryOf<UsmKind::device>{std::move(object)});
  return kind == UsmKind::shared ? nb::cast(MemoryOf<UsmKind::shared>{std::move(object)})
                                 : nb::cast(MemoryOf<UsmKind::host>{std::move(object)});
}

void bind_memory(nb::module_& module) {
  static const std::array<PyType_Slot, 2> kBufferSlots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {0, nullptr}}};
  const nb::type_slots buffer(kBufferSlots.data());
  bind_base(module);
  bind_kind<UsmKind::device>(module, "MemoryUSMDevice",
                             "Unified shared memory (USM) that only the device can address.",
                             memory_docs::kDeviceExample);
  bind_kind<UsmKind::shared>(module, "MemoryUSMShared",
                             "USM that the device and the host share. It has the buffer protocol.",
                             memory_docs::kSharedExample, buffer);
  bind_kind<UsmKind::host>(
      module, "MemoryUSMHost",
      "USM on the host that the device can address. It has the buffer protocol.",
      memory_docs::kHostExample, buffer);
  bind_ipc(module);
  module.def("allocate_memory", [](const QueueObject& on, Any usm_type, std::size_t bytes) {
    return to_python(on.queue, Memory(on.queue, usm_kind_from(usm_type), bytes));
  });
  module.def(
      "as_usm_memory",
      [](Any object) {
        const MemoryObject view = view_of(object);
        return to_python(view.queue, view.region(), view.source);
      },
      "obj"_a, memory_docs::kAsUsmMemory);
}

}  // namespace hetra::python
