// SyclDevice, SyclContext and enumeration.

#include <algorithm>
#include <cctype>

#include "convert.hpp"
#include "runtime.hpp"

namespace hetra::python {
namespace {

template <class Enum>
void bind_enum(nb::module_& module, const char* name, const char* doc) {
  nb::enum_<Enum> bound(module, name, doc);
  for (const auto& entry : kNames<Enum>) bound.value(entry.name, entry.value);
}

/// Takes a member of the enumeration, or its name.
template <class Enum>
Enum enum_from(nb::handle object, const char* name) {
  if (Enum value = Enum::all; nb::try_cast(object, value, false)) return value;
  std::string text(text_from(object, name));
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  if (const auto value = from_string<Enum>(text)) return *value;
  std::string message = std::string(name) + " '" + text + "' is unknown; use one of:";
  for (const auto& entry : kNames<Enum>) (message += ' ') += entry.name;
  throw Error(Errc::value, message);
}

void bind_device(nb::module_& module) {
  nb::class_<Device> device(module, "SyclDevice", R"(A device that can run work.

SyclDevice() is the default device. A filter string such as "gpu", "opencl:cpu:0" or
"cuda,host" selects the best device that matches.)");
  device.def(
      "__init__", [](Device* self, Any arg) { new (self) Device(device_from(arg)); },
      "arg"_a = nb::none(),
      nb::sig("def __init__(self, arg: SyclDevice | str | None = None) -> None"));
  def_identity(device, [](const Device& self) { return &self.impl(); });

#define HETRA_DESCRIPTOR(type, name, description) \
  device.def_prop_ro(#name, [](const Device& self) { return self.info().name; }, description);
#include "hetra/device_info.def"
#undef HETRA_DESCRIPTOR

  for (const auto& [name, type] :
       {std::pair("is_cpu", DeviceType::cpu), std::pair("is_gpu", DeviceType::gpu),
        std::pair("is_accelerator", DeviceType::accelerator)}) {
    device.def_prop_ro(
        name, [wanted = type](const Device& self) { return self.info().device_type == wanted; },
        "Whether the device is of this type.");
  }
  device
      .def_prop_ro("filter_string", &Device::filter_string,
                   "'backend:type:index', which selects this device again.")
      .def_prop_ro("default_selector_score", &Device::default_selector_score,
                   "How much the default choice prefers this device; higher is better.")
      .def("__repr__", [](const Device& self) {
        return "<hetra.SyclDevice " + self.filter_string() + " [" + self.info().name + "]>";
      });
}

Context context_from(nb::handle object) {
  if (const Context* context = instance<Context>(object)) return *context;
  if (object.is_none()) return Context::default_for(Device());
  if (!nb::isinstance<nb::list>(object) && !nb::isinstance<nb::tuple>(object)) {
    return Context(std::array{device_from(object)});
  }
  std::vector<Device> devices;
  for (const nb::handle item : object) {
    const Device* device = instance<Device>(item);
    if (device == nullptr) wrong_type("each device", "a SyclDevice", item);
    devices.push_back(*device);
  }
  return Context(devices);
}

void bind_context(nb::module_& module) {
  nb::class_<Context> context(module, "SyclContext", R"(Devices of one platform that share memory.

SyclContext() is the default context of the default device. A device, a filter string or a
list of devices makes a new context.)");
  def_identity(context, [](const Context& self) { return &self.impl(); });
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
          [](const Context& self) {
            return std::vector(self.devices().begin(), self.devices().end());
          },
          "The context's devices.")
      .def_prop_ro(
          "device_count", [](const Context& self) { return self.devices().size(); },
          "The number of devices in the context.")
      .def("__repr__", [](const Context& self) {
        std::string text = "<hetra.SyclContext of";
        for (const Device device : self.devices()) (text += ' ') += device.filter_string();
        return text + ">";
      });
}

}  // namespace

Device device_from(nb::handle object) {
  if (object.is_none()) return {};
  if (const Device* device = instance<Device>(object)) return *device;
  if (!nb::isinstance<nb::str>(object)) wrong_type("device", "a filter string or a device", object);
  return Device(text_from(object, "device"));
}

void bind_devices(nb::module_& module) {
  bind_enum<Backend>(module, "backend_type", "The back ends through which devices are driven.");
  bind_enum<DeviceType>(module, "device_type", "The types of device.");
  bind_enum<EventStatus>(module, "event_status_type", "How far an event's work has come.");
  bind_device(module);
  bind_context(module);

  module.def("get_devices", [](Any backend, Any type) {
    return get_devices(enum_from<Backend>(backend, "backend"),
                       enum_from<DeviceType>(type, "device_type"));
  });
  module.def("why_no_devices",
             [](Any backend) { return why_no_devices(enum_from<Backend>(backend, "backend")); });
  module.def("set_default_device", [](Any device) {
    device.is_none() ? reset_default_device() : set_default_device(device_from(device));
  });
}

}  // namespace hetra::python
