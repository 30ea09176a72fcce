// Compute follows data: while a function of hetra.numpy runs, the arrays that it makes, from lists
// too, go where its arguments are.

#include "numpy/dispatcher.hpp"
#include "runtime/objects.hpp"

namespace hetra::python::numpy {
namespace {

thread_local const ArrayOptions* place = nullptr;

/// What is among some arguments, and in the lists and tuples there.
class Survey {
 public:
  void add(nb::handle object, std::size_t depth = 0) {
    PyObject* const raw = object.ptr();
    if (PyFloat_CheckExact(raw) || PyLong_CheckExact(raw) || raw == Py_None) return;
    if (const Array* array = instance<Array>(object)) {
      if (!options.queue) options.queue = array->queue();
      options.usm_kind = coerce(options.usm_kind.value_or(array->usm_kind()), array->usm_kind());
      if (plain_array(object) == nullptr) note(object.type());
    } else if (!is_list_or_tuple(object)) {
      note(object.type());
    } else if (depth == kMaxRank) {
      throw Error(Errc::value, "these lists are nested too deeply: an array has at most " +
                                   std::to_string(kMaxRank) + " axes");
    } else {
      const Items items(object);
      for (Py_ssize_t i = 0; i < items.size(); ++i) {  // NOLINT(modernize-loop-convert)
        add(nb::borrow(items[i]), depth + 1);
      }
    }
  }

  /// Where the first array is.
  ArrayOptions options;
  /// The types of all that is not a plain array, a list, a tuple, an int, a float or None.
  nb::set others;

 private:
  void note(nb::handle type) {
    if (!type.is(std::exchange(last_, type))) others.add(type);
  }

  nb::handle last_;
};

class Following {
 public:
  explicit Following(const ArrayOptions& options) : outer_(place) {
    if (options.queue) place = &options;
  }
  Following(const Following&) = delete;
  Following& operator=(const Following&) = delete;
  ~Following() { place = outer_; }

 private:
  const ArrayOptions* outer_;
};

/// Calls `function(other_types, arguments, keywords)` with new arrays following the arguments.
nb::object call_following(const nb::callable& function, const nb::tuple& arguments,
                          const nb::dict& keywords) {
  Survey survey;
  for (const nb::handle object : arguments) survey.add(object);
  for (const auto [name, object] : keywords) survey.add(object);
  if (const nb::handle device = PyDict_GetItemString(keywords.ptr(), "device");
      device.is_valid() && !device.is_none()) {
    survey.options.queue = queue_from(device);
  }
  const Following following(survey.options);
  return function(survey.others, arguments, keywords);
}

}  // namespace

ArrayOptions current_place() {
  if (place != nullptr) return *place;
  return {.queue = Queue::cached(), .usm_kind = UsmKind::device};
}

void bind_following(nb::module_& module) {
  module.def("call_following", call_following);
  module.def("holds_arrays", [](Any object) {
    Survey survey;
    survey.add(object);
    return survey.options.queue.has_value();
  });
  module.def("current_device", [] { return ArrayDevice{current_place().queue.value()}; });
  module.def("options", [](Any dtype, Any order) {
    ArrayOptions options = current_place();
    options.dtype = optional_dtype_from(dtype);
    options.order = order_from(order, "CFAK");
    return options;
  });
}

}  // namespace hetra::python::numpy
