#include "numpy/dispatcher.hpp"

#include <structmember.h>

#include "array/op_names.hpp"
#include "hetra/elementwise.hpp"
#include "numpy/delegation.hpp"

namespace hetra::python::numpy {
namespace {

Dispatcher& dispatcher_of(PyObject* self) { return *reinterpret_cast<Dispatcher*>(self); }

std::array<PyObject**, 3> references_of(PyObject* self) {
  Dispatcher& dispatcher = dispatcher_of(self);
  return {&dispatcher.general, &dispatcher.on_numbers, &dispatcher.delegation.function};
}

PyObject* call(PyObject* self, PyObject* const* arguments, std::size_t count,
               PyObject* keywords) noexcept {
  const Dispatcher& dispatcher = dispatcher_of(self);
  const Call given{{arguments, static_cast<std::size_t>(PyVectorcall_NARGS(count))}, keywords};
  PyObject* const quick = guarded([&] {
    nb::object result;
    if (dispatcher.shortcut != nullptr) {
      result = attempt([&] { return dispatcher.shortcut(dispatcher, given); });
    }
    const bool is_open = !result.is_valid() && dispatcher.delegation.function != Py_None;
    return is_open ? delegate(dispatcher.delegation, given) : std::move(result);
  });
  if (quick != nullptr || PyErr_Occurred() != nullptr) return quick;
  return PyObject_Vectorcall(dispatcher.general, arguments, count, keywords);
}

PyObject* create(PyTypeObject* type, PyObject*, PyObject*) noexcept {
  PyObject* const self = type->tp_alloc(type, 0);
  if (self == nullptr) return nullptr;
  dispatcher_of(self).vectorcall = call;
  for (PyObject** const one : references_of(self)) *one = Py_NewRef(Py_None);
  return self;
}

int traverse(PyObject* self, visitproc visit, void* arg) noexcept {
  Py_VISIT(Py_TYPE(self));
  for (PyObject** const one : references_of(self)) Py_VISIT(*one);
  return 0;
}

int clear(PyObject* self) noexcept {
  for (PyObject** const one : references_of(self)) Py_SETREF(*one, Py_NewRef(Py_None));
  return 0;
}

void deallocate(PyObject* self) noexcept {
  PyTypeObject* const type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  for (PyObject** const one : references_of(self)) Py_DECREF(*one);
  type->tp_free(self);
  Py_DECREF(type);
}

nb::object make_class() {
  static constinit std::array members{
      PyMemberDef{"__vectorcalloffset__", T_PYSSIZET, offsetof(Dispatcher, vectorcall), READONLY,
                  nullptr},
      PyMemberDef{}};
  std::array slots{slot(Py_tp_new, create),
                   slot(Py_tp_call, PyVectorcall_Call),
                   slot(Py_tp_traverse, traverse),
                   slot(Py_tp_clear, clear),
                   slot(Py_tp_dealloc, deallocate),
                   PyType_Slot{Py_tp_members, members.data()},
                   PyType_Slot{}};
  PyType_Spec spec{
      "hetra._core.ndarrays.Dispatcher", sizeof(Dispatcher), 0,
      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
      slots.data()};
  PyObject* const type = PyType_FromSpec(&spec);
  if (type == nullptr) throw nb::python_error();
  return nb::steal(type);
}

nb::object call_ufunc(const Dispatcher& ufunc, const Call& given) {
  if (given.positional.size() < ufunc.inputs) return {};
  const auto rest = Call{given.positional.subspan(ufunc.inputs), given.keywords}.match({"out"});
  return rest ? apply_ufunc(ufunc, given.positional.first(ufunc.inputs), rest->front())
              : nb::object();
}

/// For each of NumPy's ufuncs, the dispatcher that stands for it.
constinit nb::handle counterparts;

}  // namespace

nb::object answer_numpys_ufunc(const Dispatcher&, const Call& call) {
  const auto given = call.positional;
  if (given.size() < 3 || !PyUnicode_Check(given[2]) ||
      PyUnicode_CompareWithASCIIString(given[2], "__call__") != 0) {
    return {};
  }
  PyObject* const ours = PyDict_GetItem(counterparts.ptr(), given[1]);
  if (ours == nullptr || call.keywords != nullptr) return {};
  return call_ufunc(dispatcher_of(ours), {given.subspan(3), nullptr});
}

void bind_dispatcher(nb::module_& module) {
  const nb::handle type = make_class().release();
  module.attr("Dispatcher") = type;
  counterparts = nb::dict().release();
  const auto checked = [type](nb::handle self) -> Dispatcher& {
    if (!nb::isinstance(self, type)) wrong_type("self", "a Dispatcher", self);
    return dispatcher_of(self.ptr());
  };
  module.def("route", [=](Any self, Any general, Any shortcut) {
    Py_SETREF(checked(self).general, general.inc_ref().ptr());
    checked(self).shortcut = shortcut_named(text_from(shortcut, "shortcut"));
  });
  module.def("delegate", [=](Any self, Any function, std::int64_t most, bool writes) {
    Delegation& delegation = checked(self).delegation;
    Py_SETREF(delegation.function, function.inc_ref().ptr());
    delegation.most = most;
    delegation.writes = writes;
  });
  module.def("route_ufunc", [=](Any self, Any on_numbers, std::size_t inputs, Any names) {
    Dispatcher& ufunc = checked(self);
    Py_SETREF(ufunc.on_numbers, on_numbers.inc_ref().ptr());
    ufunc.inputs = inputs;
    for (std::size_t kind = 0; kind < ufunc.ops.size(); ++kind) {
      const nb::object name = names[kind];
      ufunc.ops[kind] = name.is_none() ? std::nullopt : std::optional(op_named(name));
    }
    ufunc.shortcut = call_ufunc;
    counterparts[nb::handle(on_numbers)] = nb::handle(self);
  });
  module.def(
      "apply",
      [](Any name, const nb::args& inputs) {
        SmallVector<Operand, 2> operands;
        for (const nb::handle input : inputs) operands.push_back(operand_from(input, "an input"));
        return make_ndarray(hetra::apply(op_named(name), operands));
      },
      kInterruptible);
  // A dispatcher in a class does not bind to its instances, as NumPy's ufuncs do not.
  module.def("as_method", [](Any function) {
    PyObject* const method = PyInstanceMethod_New(function.ptr());
    if (method == nullptr) throw nb::python_error();
    return nb::steal(method);
  });
}

}  // namespace hetra::python::numpy
