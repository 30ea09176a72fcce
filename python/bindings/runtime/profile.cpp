// Profiles, and the pool's figures.

#include <nanobind/stl/tuple.h>

#include "hetra/profile.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

std::optional<Context> context_of(nb::handle device) {
  return device.is_none() ? std::nullopt : std::optional(queue_from(device).context());
}

auto records_of(const Profile& profile) {
  std::vector<std::tuple<std::string_view, nb::str, Device, nb::str, double, double, std::size_t>>
      rows;
  for (const auto& [activity, name, device, track, start, duration, bytes] : profile.records()) {
    rows.emplace_back(to_string(activity), decoded(name), device, decoded(track), start, duration,
                      bytes);
  }
  return rows;
}

}  // namespace

void bind_profile(nb::module_& module) {
  nb::class_<Profile>(module, "Profile")
      .def(nb::init<>())
      .def("stop", &Profile::stop)
      .def("records", records_of)
      .def("table", [](const Profile& self) { return decoded(self.table()); })
      .def("trace", [](const Profile& self) { return decoded(self.trace()); });
  module.def("pool_usage", [](Any device) {
    const PoolUsage usage = pool_usage(context_of(device));
    return std::tuple(usage.in_use, usage.cached);
  });
  module.def("release_cached", [](Any device) { release_cached(context_of(device)); });
}

}  // namespace hetra::python
