// SyclQueue and SyclEvent.

#include <unordered_map>

#include "convert.hpp"
#include "runtime.hpp"

namespace hetra::python {
namespace {

/// Guarded by the GIL, and never destroyed, since objects may outlive the module.
auto& queue_objects() {
  static auto* const objects = new std::unordered_map<const void*, QueueObject*>;
  return *objects;
}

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
  if (nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object)) {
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
    return Queue(device_from(args[0]), properties);
  }
  const Context* context = instance<Context>(args[0]);
  const Device* device = instance<Device>(args[1]);
  if (args.size() > 2 || context == nullptr || device == nullptr) {
    throw Error(Errc::type, "SyclQueue takes a device, a filter string, or a context and a device");
  }
  return {*context, *device, properties};
}

std::vector<Event> events_from(nb::handle object) {
  if (const Event* event = instance<Event>(object)) return {*event};
  std::vector<Event> events;
  for (const nb::handle item : object) {
    const Event* event = instance<Event>(item);
    if (event == nullptr) wrong_type("each event", "a SyclEvent", item);
    events.push_back(*event);
  }
  return events;
}

void bind_event(nb::module_& module) {
  nb::class_<Event>(module, "SyclEvent",
                    "A point in a queue's work. SyclEvent() is already complete.")
      .def(nb::init<>())
      .def("wait", &Event::wait, "Block until the event has completed.")
      .def_static(
          "wait_for",
          [](Any events) {
            for (const Event& event : events_from(events)) event.wait();
          },
          nb::sig(
              "def wait_for(event: SyclEvent | collections.abc.Iterable[SyclEvent], /) -> None"),
          "Block until one event, or each of several, has completed.")
      .def_prop_ro("execution_status", &Event::status, "How far the event's work has come.")
      .def_prop_ro("backend", &Event::backend, "The back end of the event's queue.");
}

void bind_queue(nb::module_& module) {
  using Self = const QueueObject&;
  nb::class_<QueueObject> queue(module, "SyclQueue", R"(An ordered stream of work for one device.

Takes nothing (the default device), a filter string, a device, or a context and a device.
Each call makes a new queue, and arrays on different queues do not mix.)");
  def_identity<ArrayDevice>(queue, [](const auto& self) { return &self.queue.impl(); });
  const auto device = [](Self self) { return self.queue.device(); };
  const auto context = [](Self self) { return Context(self.queue.context()); };
  queue
      .def(
          "__init__",
          [](nb::pointer_and_handle<QueueObject> self, const nb::args& args, Any property) {
            new (self.p) QueueObject(self.h, creating(Errc::queue_creation, [&] {
                                       return make_queue(args, properties_from(property));
                                     }));
          },
          "args"_a, "property"_a = nb::none(),
          nb::sig("def __init__(self, *args: SyclQueue | SyclContext | SyclDevice | str, property: "
                  "str | int | collections.abc.Sequence[str | int] | None = None) -> None"))
      .def_prop_ro("sycl_device", device, "The queue's device.")
      .def("get_sycl_device", device, "The queue's device.")
      .def_prop_ro("sycl_context", context, "The queue's context.")
      .def("get_sycl_context", context, "The queue's context.")
      .def_prop_ro(
          "backend", [](Self self) { return self.queue.device().info().backend; },
          "The device's back end.")
      .def_prop_ro(
          "name", [](Self self) { return self.queue.device().info().name; }, "The device's name.")
      .def_prop_ro(
          "driver_version", [](Self self) { return self.queue.device().info().driver_version; },
          "The version of the device's driver.")
      .def_prop_ro(
          "is_in_order", [](Self self) { return self.queue.properties().in_order; },
          "Whether 'in_order' was asked for. Every queue runs its work in order.")
      .def_prop_ro(
          "has_enable_profiling",
          [](Self self) { return self.queue.properties().enable_profiling; },
          "Whether 'enable_profiling' was asked for.")
      .def(
          "wait", [](Self self) { self.queue.wait(); },
          "Block until all work submitted so far has ended.")
      .def(
          "submit_barrier",
          [](Self self, Any events) {
            return self.queue.submit_barrier(events.is_none() ? std::vector<Event>()
                                                              : events_from(events));
          },
          "dependent_events"_a = nb::none(),
          nb::sig("def submit_barrier(self, dependent_events: "
                  "collections.abc.Iterable[SyclEvent] | None = None) -> SyclEvent"),
          "Make later work wait for these events, and return an event that follows all work so "
          "far.")
      .def("__repr__",
           [](Self self) { return "<hetra.SyclQueue: " + to_string(self.queue) + ">"; });
}

}  // namespace

QueueObject::QueueObject(nb::handle self, Queue queue) : self(self), queue(std::move(queue)) {
  queue_objects().emplace(&this->queue.impl(), this);
}

QueueObject::~QueueObject() {
  const auto entry = queue_objects().find(&queue.impl());
  if (entry != queue_objects().end() && entry->second == this) queue_objects().erase(entry);
}

nb::typed<nb::object, QueueObject> to_python(const Queue& queue) {
  if (const auto entry = queue_objects().find(&queue.impl()); entry != queue_objects().end()) {
    // An object of a subclass may be partway through its destruction.
    const nb::handle existing = entry->second->self;
    if (Py_REFCNT(existing.ptr()) > 0) return nb::borrow(existing);
  }
  nb::object object = nb::inst_alloc(nb::type<QueueObject>());
  new (nb::inst_ptr<QueueObject>(object)) QueueObject(object, queue);
  nb::inst_mark_ready(object);
  return object;
}

void bind_queues(nb::module_& module) {
  bind_event(module);
  bind_queue(module);
  module.def("get_device_cached_queue", [](Any context, Any device) {
    return to_python(creating(Errc::queue_creation, [&] {
      if (context.is_none()) return Queue::cached(device_from(device));
      const Context* given = instance<Context>(context);
      if (given == nullptr) wrong_type("the first of the pair", "a SyclContext", context);
      return Queue::cached(*given, device_from(device));
    }));
  });
}

}  // namespace hetra::python
