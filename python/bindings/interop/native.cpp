// The drivers' own handles, as integers.

#include "runtime/docstrings/native.hpp"
#include "convert.hpp"
#include "interop/exchange.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

NativeHandle handle_from(nb::handle number) {
  return std::bit_cast<NativeHandle>(size_from(number, "handle"));
}

template <class T, class Get = std::identity>
nb::class_<T> def_native(const char* doc, Get get = {}) {
  nb::class_<T> bound = class_of<T>();
  bound.def(
      "native", [get](const T& self) { return address_of(std::invoke(get, self).native()); }, doc);
  return bound;
}

template <class T>
T of_backend(Any backend, Any handle) {
  return T::from_native(enum_from<Backend>(backend, "backend"), handle_from(handle));
}

KernelBundle adopt_program(Any context, Any handle, Any devices) {
  return KernelBundle::from_native(
      required<Context>(context, "context"), handle_from(handle),
      devices.is_none() ? std::vector<Device>() : each_required<Device>(devices, "each device"));
}

AnyMemory adopt_memory(Any queue, Any address, Any nbytes, Any usm_type, Any owner) {
  const Queue& on = required<QueueObject>(queue, "queue").queue;
  const Memory memory = Memory::from_native(on, usm_kind_from(usm_type), handle_from(address),
                                            size_from(nbytes, "nbytes"),
                                            shared_with_core<nb::object>(nb::borrow(owner)));
  return to_python(on, memory, owner);
}

}  // namespace

void bind_native(nb::module_& module) {
  def_native<Device>(native_docs::kDeviceNative)
      .def_static("from_native", of_backend<Device>, "backend"_a, "handle"_a,
                  native_docs::kDeviceFromNative);
  def_native<Context>(native_docs::kContextNative)
      .def_static("from_native", of_backend<Context>, "backend"_a, "handle"_a,
                  native_docs::kContextFromNative);
  def_native<QueueObject>(native_docs::kQueueNative, &QueueObject::queue)
      .def_static(
          "from_native",
          [](Any context, Any handle) {
            return to_python(
                Queue::from_native(required<Context>(context, "context"), handle_from(handle)));
          },
          "context"_a, "handle"_a, native_docs::kQueueFromNative);
  def_native<Event>(native_docs::kEventNative)
      .def_static(
          "from_native",
          [](Any context, Any handle) {
            return Event::from_native(required<Context>(context, "context"), handle_from(handle));
          },
          "context"_a, "handle"_a, native_docs::kEventFromNative);
  def_native<KernelBundle>(native_docs::kBundleNative)
      .def_static("from_native", adopt_program, "context"_a, "handle"_a, "devices"_a = nb::none(),
                  native_docs::kBundleFromNative);
  module.def("memory_from_native", adopt_memory);
}

}  // namespace hetra::python
