// SyclPlatform.

#include "runtime/docstrings/platforms.hpp"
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
  nb::class_<Platform> platform(module, "SyclPlatform", platform_docs::kClass);
  def_identity(platform, [](Self self) { return &self.impl(); });
  platform
      .def(
          "__init__", [](Platform* self, Any arg) { new (self) Platform(platform_from(arg)); },
          "arg"_a = nb::none(),
          nb::sig("def __init__(self, arg: SyclPlatform | SyclDevice | str | None = None) -> None"))
      .def_prop_ro(
          "name", [](Self self) { return decoded(self.info().name); }, "The platform's name.")
      .def_prop_ro(
          "vendor", [](Self self) { return decoded(self.info().vendor); },
          "The maker of its driver.")
      .def_prop_ro(
          "version", [](Self self) { return decoded(self.info().version); },
          "Its version, in its driver's words.")
      .def_prop_ro(
          "backend", [](Self self) { return self.info().backend; },
          "The back end that drives its devices.")
      .def_prop_ro("default_context", &Platform::default_context,
                   "The context that its devices' queues share unless given another.")
      .def(
          "get_devices",
          [](Self self, Any type) {
            return self.devices(enum_from<DeviceType>(type, "device_type"));
          },
          "device_type"_a = "all", platform_docs::kGetDevices)
      .def(
          "get_composite_devices", [](Self) { return std::vector<Device>(); },
          platform_docs::kGetCompositeDevices)
      .def(
          "print_platform_info",
          [](Self self, Any verbosity) {
            nb::print(decoded(describe(self, verbosity_from(verbosity))), nb::str(""));
          },
          "verbosity"_a = 0, platform_docs::kPrintInfo)
      .def("__repr__", [](Self self) {
        return decoded("<hetra.SyclPlatform [" + self.info().name + ", " + self.info().version +
                       "]>");
      });

  module.def("get_platforms", get_platforms, platform_docs::kGetPlatforms);
  module.def("lsplatform", list_platforms, "verbosity"_a = 0, platform_docs::kLsplatform);
}

}  // namespace hetra::python
