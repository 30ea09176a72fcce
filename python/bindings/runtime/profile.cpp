// Profiles, and the pool's figures.

#include <nanobind/stl/tuple.h>

#include "hetra/profile.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

std::optional<Context> context_of(nb::handle device) {
  return device.is_none() ? std::nullopt : std::optional(queue_from(device).context());
}

/// Each record's fields, its lines, and the line that issued it.
auto records_of(const Profile& profile) {
  using Fields =
      std::tuple<std::string_view, nb::str, Device, nb::str, double, double, std::size_t>;
  std::vector<std::tuple<Fields, std::vector<nb::str>, nb::str>> rows;
  for (const ProfileRecord& record : profile.records()) {
    std::vector<nb::str> lines;
    std::ranges::transform(record.lines, std::back_inserter(lines), decoded);
    rows.emplace_back(Fields(to_string(record.activity), decoded(record.name), record.device,
                             decoded(record.track), record.start, record.duration, record.bytes),
                      std::move(lines), decoded(record.issued_by));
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
