// tensor.Device, and the rules by which compute follows data.

#include "runtime/docstrings/placement.hpp"
#include "convert.hpp"
#include "hetra/report.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

void check_list(nb::handle object, const char* name) {
  if (!is_list_or_tuple(object)) wrong_type(name, "a list or tuple", object);
}

std::optional<nb::typed<nb::object, QueueObject>> execution_queue(Any objects) {
  check_list(objects, "queues");
  std::vector<Queue> queues;
  for (const nb::handle item : objects) {
    const QueueObject* queue = instance<QueueObject>(item);
    if (queue == nullptr) return std::nullopt;
    queues.push_back(queue->queue);
  }
  if (!get_execution_queue(queues)) return std::nullopt;
  return nb::object(objects[0]);
}

std::optional<std::string_view> coerced_usm_type(Any names) {
  check_list(names, "usm_types");
  std::optional<UsmKind> result;
  for (const nb::handle name : names) {
    const auto kind = nb::isinstance<nb::str>(name)
                          ? from_string<UsmKind>(text_from(name, "usm_type"))
                          : std::nullopt;
    if (!kind) return std::nullopt;
    result = coerce(result.value_or(*kind), *kind);
  }
  return result ? std::optional(to_string(*result)) : std::nullopt;
}

void bind_array_device(nb::module_& module) {
  using Self = const ArrayDevice&;
  nb::class_<ArrayDevice> bound(module, "Device", array_device_docs::kClass);
  def_identity<QueueObject, Device>(bound, Identity());
  bound
      .def_static(
          "create_device", [](Any device) { return ArrayDevice{queue_from(device)}; },
          "device"_a = nb::none(),
          nb::sig("def create_device(device: Device | SyclQueue | SyclDevice | str | None = None) "
                  "-> Device"),
          array_device_docs::kCreate)
      .def_prop_ro(
          "sycl_queue", [](Self self) { return to_python(self.queue); },
          "The queue that it stands for.")
      .def_prop_ro(
          "sycl_device", [](Self self) { return self.queue.device(); }, "The queue's device.")
      .def_prop_ro(
          "sycl_context", [](Self self) { return Context(self.queue.context()); },
          "The queue's context.")
      .def(
          "wait", [](Self self) { wait_on(self.queue); }, array_device_docs::kWait)
      .def(
          "print_device_info", [](Self self) { nb::print(decoded(describe(self.queue.device()))); },
          "The same as `SyclDevice.print_device_info`, for the queue's device.")
      .def("__repr__", [](Self self) { return "Device(" + to_string(self.queue.device()) + ")"; });
}

}  // namespace

Queue queue_from(nb::handle device) {
  if (const ArrayDevice* given = instance<ArrayDevice>(device)) return given->queue;
  if (const QueueObject* given = instance<QueueObject>(device)) return given->queue;
  const Device chosen = device_from(device);
  if (chosen.parent() && !device.is_none()) {
    throw Error(Errc::value,
                "a sub-device does not say which context is meant; pass a SyclQueue of it");
  }
  return Queue::cached(chosen);
}

std::optional<Queue> queue_from(nb::handle device, nb::handle sycl_queue) {
  if (sycl_queue.is_none()) {
    return device.is_none() ? std::nullopt : std::optional(queue_from(device));
  }
  const Queue& given = required<QueueObject>(sycl_queue, "sycl_queue").queue;
  if (!device.is_none() && queue_from(device) != given) {
    throw Error(Errc::type, "device is " + to_string(queue_from(device)) + " but sycl_queue is " +
                                to_string(given) + "; pass only one of them");
  }
  return given;
}

void bind_placement(nb::module_& module) {
  bind_array_device(module);
  module.def("get_execution_queue", execution_queue);
  module.def("get_coerced_usm_type", coerced_usm_type);
  module.def("validate_usm_type", [](Any name) { usm_kind_from(name); });
}

}  // namespace hetra::python
