// SyclEvent.

#include "runtime/docstrings/events.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

Event event_from(nb::handle object) {
  if (object.is_none()) return {};
  const auto* held = from_capsule<Event>(object);
  return held != nullptr ? *held : required<Event>(object, "arg");
}

}  // namespace

std::vector<Event> events_from(nb::handle object) {
  if (object.is_none()) return {};
  if (const Event* event = instance<Event>(object)) return {*event};
  return each_required<Event>(object, "each event");
}

void bind_events(nb::module_& module) {
  nb::class_<Event> event(module, "SyclEvent", nb::pooled(), event_docs::kClass);
  def_identity(event, [](const Event& self) { return self.impl(); });
  def_address(event);
  event
      .def(
          "__init__", [](Event* self, Any arg) { new (self) Event(event_from(arg)); },
          "arg"_a = nb::none(), nb::sig("def __init__(self, arg: SyclEvent | None = None) -> None"))
      .def("wait", wait_on<Event>, event_docs::kWait)
      .def_static(
          "wait_for",
          [](Any events) {
            for (const Event& each : events_from(events)) wait_on(each);
          },
          "event"_a,
          nb::sig("def wait_for(event: SyclEvent | collections.abc.Iterable[SyclEvent]) -> None"),
          event_docs::kWaitFor)
      .def_prop_ro("execution_status", &Event::status, "How far the event's work has come.")
      .def_prop_ro("backend", &Event::backend, "The back end of the event's queue.")
      .def("get_wait_list", &Event::wait_list, event_docs::kGetWaitList)
      .def("_get_capsule", to_capsule<Event>);

  const auto def_time = [&](const char* name, auto time, const std::string& happened) {
    const std::string doc =
        "When the command " + happened +
        ", in nanoseconds. This waits for the event, whose queue needs 'enable_profiling'.";
    event.def_prop_ro(name, [time](const Event& self) { return self.times().*time; }, doc.c_str());
  };
  def_time("profiling_info_submit", &EventTimes::submit, "was submitted");
  def_time("profiling_info_start", &EventTimes::start, "started");
  def_time("profiling_info_end", &EventTimes::end, "ended");
}

}  // namespace hetra::python
