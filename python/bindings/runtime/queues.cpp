// SyclQueue.

#include "runtime/docstrings/queues.hpp"
#include "convert.hpp"
#include "hetra/embedding.hpp"
#include "hetra/report.hpp"
#include "interop/exchange.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

void add_property(QueueProperties& properties, nb::handle property) {
  constexpr int kProfiling = 1;  // dpctl's bits.
  constexpr int kInOrder = 2;
  const auto is = [&](const char* name) {
    return nb::isinstance<nb::str>(property) && text_from(property, "property") == name;
  };
  int bits = is("in_order") ? kInOrder : is("enable_profiling") ? kProfiling : 0;
  if (bits == 0 && !is("default") && !nb::try_cast(property, bits, false)) {
    throw Error(Errc::value,
                std::string("a queue's property is 'in_order', 'enable_profiling' or ") +
                    "'default', not " + nb::repr(property).c_str());
  }
  properties.in_order |= (bits & kInOrder) != 0;
  properties.enable_profiling |= (bits & kProfiling) != 0;
}

QueueProperties properties_from(nb::handle object) {
  QueueProperties properties;
  if (is_list_or_tuple(object)) {
    for (const nb::handle item : object) add_property(properties, item);
  } else if (!object.is_none()) {
    add_property(properties, object);
  }
  return properties;
}

Queue make_queue(const nb::args& args, QueueProperties properties) {
  if (args.empty()) return Queue(Device(), properties);
  if (args.size() == 1) {
    if (const QueueObject* other = instance<QueueObject>(args[0])) return other->queue;
    if (const auto* other = from_capsule<Queue>(args[0])) return *other;
    const bool names_device =
        nb::isinstance<nb::str>(args[0]) || instance<Device>(args[0]) != nullptr;
    if (!names_device && nb::hasattr(args[0], "__cuda_stream__")) {
      if (properties.enable_profiling) {
        throw Error(Errc::value, "another library's stream has no times; use hetra.profile");
      }
      return queue_around(args[0]);
    }
    return Queue(device_from(args[0]), properties);
  }
  const Context* context = instance<Context>(args[0]);
  const Device* device = instance<Device>(args[1]);
  if (args.size() > 2 || context == nullptr || device == nullptr) {
    throw Error(Errc::type, "SyclQueue takes a device, a filter string, or a context and a device");
  }
  return {*context, *device, properties};
}

void bind_queue(nb::module_& module) {
  using Self = const QueueObject&;
  nb::class_<QueueObject> queue(module, "SyclQueue", nb::pooled(), queue_docs::kClass);
  def_identity<ArrayDevice>(queue, Identity());
  def_address(queue, &QueueObject::queue);
  bind_commands(queue);
  const auto device = [](Self self) { return self.queue.device(); };
  const auto context = [](Self self) { return Context(self.queue.context()); };
  queue
      .def("__init__",
           [](nb::pointer_and_handle<QueueObject> self) {
             // Without `args`, the commonest form is much faster to call.
             new (self.p) QueueObject(
                 self.h, creating(Errc::queue_creation, [] { return Queue(Device()); }));
           })
      .def(
          "__init__",
          [](nb::pointer_and_handle<QueueObject> self, const nb::args& args, Any property) {
            new (self.p) QueueObject(self.h, creating(Errc::queue_creation, [&] {
                                       return make_queue(args, properties_from(property));
                                     }));
          },
          "args"_a, "property"_a = nb::none(),
          nb::sig("def __init__(self, *args: SyclQueue | SyclContext | SyclDevice | str | "
                  "hetra._protocols.CudaStream, property: "
                  "str | int | collections.abc.Sequence[str | int] | None = None) -> None"))
      .def_prop_ro("sycl_device", device, "The queue's device.")
      .def("get_sycl_device", device, "The same as `sycl_device`.")
      .def_prop_ro("sycl_context", context, "The queue's context.")
      .def("get_sycl_context", context, "The same as `sycl_context`.")
      .def_prop_ro(
          "backend", [](Self self) { return self.queue.device().info().backend; },
          "The device's back end.")
      .def_prop_ro(
          "name", [](Self self) { return decoded(self.queue.device().info().name); },
          "The device's name.")
      .def_prop_ro(
          "driver_version",
          [](Self self) { return decoded(self.queue.device().info().driver_version); },
          "The version of the device's driver.")
      .def_prop_ro(
          "is_in_order", [](Self self) { return self.queue.properties().in_order; },
          "Whether 'in_order' was asked for. Every queue runs its work in order.")
      .def_prop_ro(
          "has_enable_profiling",
          [](Self self) { return self.queue.properties().enable_profiling; },
          "Whether 'enable_profiling' was asked for, so that its events have times.")
      .def(
          "wait", [](Self self) { wait_on(self.queue); }, queue_docs::kWait)
      .def(
          "print_device_info", [](Self self) { nb::print(decoded(describe(self.queue.device()))); },
          "The same as `SyclDevice.print_device_info`, for the queue's device.")
      .def("_get_capsule", [](Self self) { return to_capsule(self.queue); })
      .def("__repr__",
           [](Self self) { return "<hetra.SyclQueue: " + to_string(self.queue) + ">"; });
}

/// Guards every queue's `binding_slot`.
nb::ft_mutex slot_mutex;

nb::object known_object(const Queue& queue) {
  const nb::ft_lock_guard lock(slot_mutex);
  const auto* const known = static_cast<QueueObject*>(binding_slot(queue));
  return known != nullptr ? borrow_if_alive(known->self) : nb::object();
}

}  // namespace

QueueObject::QueueObject(nb::handle self, Queue queue) : self(self), queue(std::move(queue)) {
  nb::inst_mark_ready(self);
  const nb::ft_lock_guard lock(slot_mutex);
  if (void*& slot = binding_slot(this->queue); slot == nullptr) slot = this;
}

QueueObject::~QueueObject() {
  const nb::ft_lock_guard lock(slot_mutex);
  if (void*& slot = binding_slot(queue); slot == this) slot = nullptr;
}

nb::typed<nb::object, QueueObject> to_python(const Queue& queue) {
  if (nb::object known = known_object(queue)) return known;
  nb::object object = nb::inst_alloc(nb::type<QueueObject>());
  new (nb::inst_ptr<QueueObject>(object)) QueueObject(object, queue);
  // Another thread may have made one first.
  if (nb::object first = kIsFreeThreaded ? known_object(queue) : nb::object()) return first;
  return object;
}

void bind_queues(nb::module_& module) {
  bind_queue(module);
  module.def("get_device_cached_queue", [](Any context, Any device) {
    return to_python(creating(Errc::queue_creation, [&] {
      if (context.is_none()) return Queue::cached(device_from(device));
      return Queue::cached(required<Context>(context, "the first of the pair"),
                           device_from(device));
    }));
  });
}

}  // namespace hetra::python
