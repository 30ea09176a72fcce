// The drivers' own handles, as integers.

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
  def_native<Device>("Its cl_device_id or CUdevice, as an integer.")
      .def_static("from_native", of_backend<Device>, "backend"_a, "handle"_a,
                  "The device of a back end that has this handle.");
  def_native<Context>("Its cl_context or CUcontext, as an integer, valid while the context lives.")
      .def_static("from_native", of_backend<Context>, "backend"_a, "handle"_a,
                  "A context around a cl_context, which it retains, or a primary CUcontext.");
  def_native<QueueObject>(
      "Its cl_command_queue or CUstream, as an integer, valid while the queue lives.",
      &QueueObject::queue)
      .def_static(
          "from_native",
          [](Any context, Any handle) {
            return to_python(
                Queue::from_native(required<Context>(context, "context"), handle_from(handle)));
          },
          "context"_a, "handle"_a,
          "A queue around an in-order cl_command_queue, which it retains, or a CUstream, which "
          "must outlive it.");
  def_native<Event>("Its cl_event or CUevent, as an integer, valid while the event lives.")
      .def_static(
          "from_native",
          [](Any context, Any handle) {
            return Event::from_native(required<Context>(context, "context"), handle_from(handle));
          },
          "context"_a, "handle"_a,
          "An event around a cl_event, which it retains, or a CUevent, which must outlive it.");
  def_native<KernelBundle>("Its cl_program or module, as an integer, valid while the bundle lives.")
      .def_static(
          "from_native", adopt_program, "context"_a, "handle"_a, "devices"_a = nb::none(),
          R"(A bundle around a compiled or built cl_program of the context, which it retains.

It is for those of the context's devices that the program has code for. PoCL does not tell which
those are if they are only some; then name them in `devices`. For the host, the program is of the
default context of its `kernel_device`.)");
  module.def("memory_from_native", adopt_memory);
}

}  // namespace hetra::python
