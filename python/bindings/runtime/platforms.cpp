// SyclPlatform.

#include "convert.hpp"
#include "hetra/report.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const Platform&;

Platform platform_from(nb::handle object) {
  if (const Platform* platform = instance<Platform>(object)) return *platform;
  return creating(Errc::value, [&] { return device_from(object).platform(); });
}

/// As dpctl does, a verbosity that is not 0, 1 or 2 only warns.
int verbosity_from(Any object) {
  if (int verbosity = 0;
      nb::try_cast(object, verbosity, false) && verbosity >= 0 && verbosity <= 2) {
    return verbosity;
  }
  if (PyErr_WarnEx(PyExc_UserWarning, "verbosity must be 0, 1 or 2; using 0", 1) != 0) {
    throw nb::python_error();
  }
  return 0;
}

void list_platforms(Any given) {
  const int verbosity = verbosity_from(given);
  std::string text;
  std::size_t index = 0;
  for (const Platform platform : get_platforms()) {
    if (verbosity != 0) text += "Platform  " + std::to_string(index++) + " ::\n";
    text += describe(platform, verbosity);
  }
  nb::print(decoded(text), nb::str(""));
}

}  // namespace

void bind_platforms(nb::module_& module) {
  nb::class_<Platform> platform(module, "SyclPlatform",
                                R"(The devices of one driver that can share a context.

SyclPlatform() is that of the default device, and a filter string gives that of its device.)");
  def_identity(platform, [](Self self) { return &self.impl(); });
  platform
      .def(
          "__init__", [](Platform* self, Any arg) { new (self) Platform(platform_from(arg)); },
          "arg"_a = nb::none(),
          nb::sig("def __init__(self, arg: SyclPlatform | SyclDevice | str | None = None) -> None"))
      .def_prop_ro(
          "name", [](Self self) { return decoded(self.info().name); }, "The platform's name.")
      .def_prop_ro(
          "vendor", [](Self self) { return decoded(self.info().vendor); }, "Its driver's maker.")
      .def_prop_ro(
          "version", [](Self self) { return decoded(self.info().version); }, "Its version.")
      .def_prop_ro(
          "backend", [](Self self) { return self.info().backend; }, "Its back end.")
      .def_prop_ro("default_context", &Platform::default_context,
                   "The context that its devices' queues share unless given another.")
      .def(
          "get_devices",
          [](Self self, Any type) {
            return self.devices(enum_from<DeviceType>(type, "device_type"));
          },
          "device_type"_a = "all", "Its devices of this type.")
      .def(
          "get_composite_devices", [](Self) { return std::vector<Device>(); },
          "An empty list, since no device is composite.")
      .def(
          "print_platform_info",
          [](Self self, Any verbosity) {
            nb::print(decoded(describe(self, verbosity_from(verbosity))), nb::str(""));
          },
          "verbosity"_a = 0,
          "Print its name and version; at 1 all its facts, and at 2 its devices too.")
      .def("__repr__", [](Self self) {
        return decoded("<hetra.SyclPlatform [" + self.info().name + ", " + self.info().version +
                       "]>");
      });

  module.def("get_platforms", get_platforms,
             "Return the platforms, in the order of their devices.");
  module.def(
      "lsplatform", list_platforms, "verbosity"_a = 0,
      "Print each platform's name and version; at 1 all its facts, and at 2 its devices too.");
}

}  // namespace hetra::python
