// SyclContext.

#include "runtime/docstrings/contexts.hpp"
#include "convert.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const Context&;

Context context_from(nb::handle object) {
  if (const Context* context = instance<Context>(object)) return *context;
  if (const auto* context = from_capsule<Context>(object)) return *context;
  if (is_list_or_tuple(object)) return Context(each_required<Device>(object, "each device"));
  return Context::default_for(device_from(object));
}

}  // namespace

void bind_contexts(nb::module_& module) {
  nb::class_<Context> context(module, "SyclContext", context_docs::kClass);
  def_identity(context, [](Self self) { return &self.impl(); });
  def_address(context);
  context
      .def(
          "__init__",
          [](Context* self, Any arg) {
            new (self) Context(creating(Errc::context_creation, [&] { return context_from(arg); }));
          },
          "arg"_a = nb::none(),
          nb::sig("def __init__(self, arg: SyclContext | SyclDevice | str | "
                  "collections.abc.Sequence[SyclDevice] | None = None) -> None"))
      .def(
          "get_devices",
          [](Self self) { return std::vector(self.devices().begin(), self.devices().end()); },
          context_docs::kGetDevices)
      .def_prop_ro(
          "device_count", [](Self self) { return self.devices().size(); },
          "The number of devices in the context.")
      .def_prop_ro(
          "sycl_platform", [](Self self) { return self.devices().front().platform(); },
          "The platform of its devices.")
      .def("_get_capsule", to_capsule<Context>)
      .def("__repr__",
           [](Self self) { return "<hetra.SyclContext of " + to_string(self.devices()) + ">"; });

  // dpctl's instances have a name too. Setting the attribute would only rename the class.
  auto* type = reinterpret_cast<PyTypeObject*>(context.ptr());
  nb::borrow<nb::dict>(type->tp_dict)["__name__"] = "SyclContext";
  PyType_Modified(type);

  const auto def_common = [&](const char* name, auto list, const char* doc) {
    context.def_prop_ro(
        name, [list](Self self) { return descriptor_to_python(self.common(list)); }, doc);
  };
  def_common("atomic_memory_order_capabilities", &DeviceInfo::atomic_memory_order_capabilities,
             "The orders that atomic operations can have on all its devices.");
  def_common("atomic_memory_scope_capabilities", &DeviceInfo::atomic_memory_scope_capabilities,
             "The scopes that atomic operations can have on all its devices.");
  def_common("atomic_fence_order_capabilities", &DeviceInfo::atomic_fence_order_capabilities,
             "The orders that fences can have on all its devices.");
  def_common("atomic_fence_scope_capabilities", &DeviceInfo::atomic_fence_scope_capabilities,
             "The scopes that fences can have on all its devices.");
}

}  // namespace hetra::python
