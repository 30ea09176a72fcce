// The protocols that the package answers: pickle's and NumPy's.

#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

/// Makes the method `name` call the package's `function`, whose module is imported on first use.
template <class T>
void delegate(const char* name, const char* module, const char* function) {
  std::string signature = "def (self, *args: typing.Any, **kwargs: typing.Any) -> typing.Any";
  signature.insert(signature.find('('), name);
  class_of<T>().def(
      name,
      [=, target = std::make_shared<nb::handle>()](nb::handle self, const nb::args& args,
                                                   const nb::kwargs& kwargs) {
        if (!target->is_valid()) {
          *target = nb::getattr(nb::module_::import_(module), function).release();
        }
        return (*target)(self, *args, **kwargs);
      },
      nb::sig(signature.c_str()));
}

template <class T>
void copy_as_itself() {
  using Self = nb::typed<nb::object, T>;
  class_of<T>()
      .def("__copy__", [](nb::handle_t<T> self) -> Self { return nb::borrow(self); })
      .def("__deepcopy__", [](nb::handle_t<T> self, Any) -> Self { return nb::borrow(self); });
}

}  // namespace

void bind_protocols(ArrayClass& array) {
  constexpr const char* kPickling = "hetra._pickling";
  delegate<Device>("__reduce__", kPickling, "reduce_device");
  delegate<QueueObject>("__reduce__", kPickling, "reduce_queue");
  delegate<ArrayDevice>("__reduce__", kPickling, "reduce_array_device");
  delegate<MemoryObject>("__reduce__", kPickling, "reduce_memory");
  delegate<Array>("__reduce_ex__", kPickling, "reduce_array");
  delegate<Array>("__array_ufunc__", "hetra.tensor._dispatch", "call_ufunc");
  delegate<Array>("__array_function__", "hetra.tensor._dispatch", "call_function");
  // Dask asks a chunk for this to choose among several. NumPy's arrays have 0.
  array.attr("__array_priority__") = 100;

  // Unlike a pickle, a copy stays on its queue.
  const auto copy = [](const Array& x) { return asarray(x, {}, Copy::always); };
  array.def("__copy__", copy).def("__deepcopy__", [=](const Array& x, Any) { return copy(x); });
  copy_as_itself<Device>();
  copy_as_itself<QueueObject>();
  copy_as_itself<ArrayDevice>();
}

}  // namespace hetra::python
