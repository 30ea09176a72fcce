// SyclDevice, and finding devices.

#include <nanobind/stl/map.h>
#include <nanobind/stl/tuple.h>

#include "convert.hpp"
#include "hetra/report.hpp"
#include "runtime/docstrings/devices.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const Device&;
using DeviceClass = nb::class_<Device>;

/// dpctl's programs pass such as `max_compute_units / 2`.
std::size_t units_from(nb::handle object) {
  const std::int64_t units = nb::isinstance<nb::float_>(object)
                                 ? integer_from(nb::int_(object), "partition")
                                 : integer_from(object, "partition");
  return std::max<std::int64_t>(units, 0);
}

std::vector<Device> sub_devices(Self self, Any partition) {
  if (nb::isinstance<nb::str>(partition)) {
    return self.partition_by_affinity(enum_from<AffinityDomain>(partition, "partition"));
  }
  if (!nb::isinstance<nb::iterable>(partition)) {
    return self.partition_equally(units_from(partition));
  }
  std::vector<std::size_t> counts;
  for (const nb::handle count : partition) counts.push_back(units_from(count));
  return self.partition_by_counts(counts);
}

Language language_from(nb::handle object) {
  const std::string_view name = text_from(object, "language");
  if (name == "spv") return Language::spirv;
  return name == "ocl" ? Language::opencl : enum_from<Language>(object, "language");
}

std::vector<Aspect> aspects_from(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::str>(object)) return {enum_from<Aspect>(object, "aspect")};
  std::vector<Aspect> aspects;
  for (const nb::handle item : object) aspects.push_back(enum_from<Aspect>(item, "aspect"));
  return aspects;
}

template <std::size_t... Axes>
auto item_sizes(Self self) {
  return std::tuple(self.descriptor(&DeviceInfo::max_work_item_sizes)[Axes]...);
}

void bind_descriptors(DeviceClass& device) {
#define HETRA_DESCRIPTOR(type, name, c_name, description)                                        \
  device.def_prop_ro(                                                                            \
      #name, [](Self self) { return descriptor_to_python(self.descriptor(&DeviceInfo::name)); }, \
      description);
#define HETRA_DESCRIPTOR_LIST HETRA_DESCRIPTOR
#include "hetra/device_info.def"

  const auto def_aspect = [&](const char* name, Aspect aspect, const char* doc) {
    device.def_prop_ro(name, [aspect](Self self) { return self.info().has(aspect); }, doc);
  };
#define HETRA_ASPECT(name, description) def_aspect("has_aspect_" #name, Aspect::name, description);
#include "hetra/aspects.def"
#undef HETRA_ASPECT
  def_aspect("is_cpu", Aspect::cpu, "Whether the device is a CPU.");
  def_aspect("is_gpu", Aspect::gpu, "Whether the device is a GPU.");
  def_aspect("is_accelerator", Aspect::accelerator, "Whether the device is an accelerator.");

  constexpr const char* kSizes = "The largest work-group along each dimension, the fastest last.";
  device.def_prop_ro("max_work_item_sizes1d", item_sizes<2>, kSizes)
      .def_prop_ro("max_work_item_sizes2d", item_sizes<1, 2>, kSizes)
      .def_prop_ro("max_work_item_sizes3d", item_sizes<0, 1, 2>, kSizes)
      .def_prop_ro(
          "max_work_item_sizes",
          [](Self self) {
            if (PyErr_WarnEx(PyExc_DeprecationWarning, "use max_work_item_sizes3d", 1) != 0) {
              throw nb::python_error();
            }
            return item_sizes<0, 1, 2>(self);
          },
          "An older name for `max_work_item_sizes3d`, which warns.")
      .def(
          "preferred_vector_width",
          [](Self self, Any dtype) {
            return self.info().preferred_vector_width(dtype_from(dtype));
          },
          "dtype"_a, device_docs::kPreferredVectorWidth)
      .def(
          "can_compile",
          [](Self self, Any language) { return self.info().can_compile(language_from(language)); },
          "language"_a, nb::sig("def can_compile(self, language: str) -> bool"),
          device_docs::kCanCompile)
      .def_prop_ro("kernel_device", &Device::kernel_device,
                   "The device whose driver runs this one's kernel bundles, which is itself "
                   "or, for the host, an OpenCL CPU.")
      .def_prop_ro("_works_in_this_process", works_in_this_process)
      .def_prop_ro("_intel_details", [](Self self) { return self.info().intel_details; });
}

void bind_names(DeviceClass& device) {
  device
      .def_prop_ro(
          "filter_string", [](Self self) { return self.filter_string(); },
          "The filter string that selects this device again. A sub-device has none, and raises.")
      .def("get_filter_string", &Device::filter_string, "include_backend"_a = true,
           "include_device_type"_a = true, device_docs::kGetFilterString)
      .def(
          "get_device_id", [](Self self) { return self.root().position().value_or(0); },
          device_docs::kGetDeviceId)
      .def_prop_ro("default_selector_score", &Device::default_selector_score,
                   "How much the default choice prefers this device; higher is better.")
      .def_prop_ro("sycl_platform", &Device::platform, "The device's platform.")
      .def(
          "print_device_info", [](Self self) { nb::print(decoded(describe(self))); },
          device_docs::kPrintInfo)
      .def("__repr__", [](Self self) {
        return decoded("<hetra.SyclDevice " + to_string(self) + " [" + self.info().name + "]>");
      });
}

void bind_relations(DeviceClass& device) {
  device
      .def("create_sub_devices", sub_devices, nb::kw_only(), "partition"_a,
           nb::sig("def create_sub_devices(self, *, partition: int | str | "
                   "collections.abc.Iterable[int]) -> list[SyclDevice]"),
           device_docs::kCreateSubDevices)
      .def_prop_ro("parent_device", &Device::parent,
                   "The device that this sub-device was split from, or None.")
      .def("get_unpartitioned_parent_device", &Device::root, device_docs::kGetRoot)
      .def_prop_ro(
          "composite_device", [](Self) { return std::optional<Device>(); },
          "None, since no device is a component of another.")
      .def(
          "component_devices", [](Self) { return std::vector<Device>(); },
          device_docs::kComponentDevices)
      .def(
          "can_access_peer",
          [](Self self, Self peer, Any value) {
            return self.can_access_peer(peer, enum_from<PeerAccess>(value, "value"));
          },
          "peer"_a, "value"_a = "access_supported", device_docs::kCanAccessPeer)
      .def("enable_peer_access", &Device::enable_peer_access, "peer"_a,
           device_docs::kEnablePeerAccess)
      .def("disable_peer_access", &Device::disable_peer_access, "peer"_a,
           device_docs::kDisablePeerAccess);
}

}  // namespace

Device device_from(nb::handle object) {
  if (object.is_none()) return {};
  if (const Device* device = instance<Device>(object)) return *device;
  if (!nb::isinstance<nb::str>(object)) wrong_type("device", "a filter string or a device", object);
  return Device(text_from(object, "device"));
}

void bind_devices(nb::module_& module) {
  DeviceClass device(module, "SyclDevice", device_docs::kClass);
  device.def(
      "__init__", [](Device* self, Any arg) { new (self) Device(device_from(arg)); },
      "arg"_a = nb::none(),
      nb::sig("def __init__(self, arg: SyclDevice | str | None = None) -> None"));
  def_identity<ArrayDevice>(device, Identity());
  def_address(device);
  bind_descriptors(device);
  bind_names(device);
  bind_relations(device);

  module.def("get_devices", [](Any backend, Any type) {
    return get_devices(enum_from<Backend>(backend, "backend"),
                       enum_from<DeviceType>(type, "device_type"));
  });
  module.def("select_device_with_aspects", [](Any required, Any excluded) {
    return select_device_with_aspects(aspects_from(required), aspects_from(excluded));
  });
  module.def("why_no_devices", [](Any backend) {
    return decoded(why_no_devices(enum_from<Backend>(backend, "backend")));
  });
  module.def("set_default_device", [](Any device) {
    device.is_none() ? reset_default_device() : set_default_device(device_from(device));
  });
  module.def("diagnose", [] {
    std::vector<std::tuple<nb::str, bool, nb::str>> findings;
    for (const auto& [name, works, detail] : diagnose()) {
      findings.emplace_back(decoded(name), works, decoded(detail));
    }
    return findings;
  });
}

}  // namespace hetra::python
