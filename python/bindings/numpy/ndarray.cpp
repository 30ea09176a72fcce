// The base class of hetra.numpy's arrays: its objects, and the attributes that inner loops read.

#include "numpy/ndarray.hpp"

#include <numeric>

#include "hetra/manipulation.hpp"
#include "interop/exchange.hpp"

namespace hetra::python::numpy {
namespace {

PyTypeObject* as_type(nb::handle object) { return reinterpret_cast<PyTypeObject*>(object.ptr()); }

PyTypeObject* subclass_from(nb::handle object) {
  if (!object.is_type() || PyType_IsSubtype(as_type(object), classes.base) == 0) {
    wrong_type("type", "a subclass of ndarray", object);
  }
  return as_type(object);
}

NdArray& checked_object(nb::handle object) {
  if (ndarray_instance(object) == nullptr) wrong_type("x", "an ndarray", object);
  return object_of(object);
}

/// What a view of `source` names as its base.
nb::handle owner_of(nb::handle source) {
  const NdArray& object = object_of(source);
  const bool skips = object.base != nullptr && Py_TYPE(object.base) == Py_TYPE(source.ptr());
  return skips ? object.base : source;
}

/// Objects of one of the package's own classes that have died. Making one anew, and Python's
/// general way to end it, would take as long as the rest of a view. The GIL guards the lists.
struct FreeList {
  std::array<PyObject*, 32> objects;
  std::size_t count;
};
constinit std::array<FreeList, 2> free_lists{};

FreeList* free_list_of(const PyTypeObject* type) {
  if (kIsFreeThreaded) return nullptr;
  if (type == classes.ndarray) return &free_lists.front();
  return type == classes.device_scalar ? &free_lists.back() : nullptr;
}

void deallocate(PyObject* self) noexcept {
  PyTypeObject* const type = Py_TYPE(self);
  if (PyType_IS_GC(type)) PyObject_GC_UnTrack(self);
  if (type->tp_weaklistoffset != 0) PyObject_ClearWeakRefs(self);
  NdArray& object = object_of(self);
  object.array.~Array();
  Py_XDECREF(object.base);
  if (FreeList* const list = free_list_of(type);
      list != nullptr && list->count < list->objects.size()) {
    list->objects[list->count++] = self;
  } else {
    type->tp_free(self);
  }
  Py_DECREF(type);
}

/// One from a free list is not shown to the collector, since it has no attributes to make a cycle.
PyObject* allocate(PyTypeObject* type) {
  FreeList* const list = free_list_of(type);
  if (list == nullptr || list->count == 0) return type->tp_alloc(type, 0);
  return PyObject_Init(list->objects[--list->count], type);
}

nb::object shape(nb::handle self) { return to_python(object_of(self).array.shape()); }
nb::object ndim(nb::handle self) { return nb::int_(object_of(self).array.ndim()); }
nb::object size(nb::handle self) { return nb::int_(object_of(self).array.size()); }
nb::object dtype(nb::handle self) { return nb::borrow(to_python(object_of(self).array.dtype())); }
nb::object tensor(nb::handle self) { return nb::cast(Array(object_of(self).array)); }

nb::object base(nb::handle self) {
  PyObject* const owner = object_of(self).base;
  return nb::borrow(owner != nullptr ? owner : Py_None);
}

nb::object transposed(nb::handle self) {
  const Array& x = object_of(self).array;
  if (is_device_scalar(self)) return nb::borrow(self);
  Dims axes(x.ndim(), 0);
  std::iota(std::reverse_iterator(axes.end()), std::reverse_iterator(axes.begin()), 0);
  return derived_from(self, permute_dims(x, axes));
}

template <nb::object (*kGet)(nb::handle)>
constexpr PyGetSetDef attribute(const char* name, const char* description) noexcept {
  const getter get = [](PyObject* self, void*) { return guarded([=] { return kGet(self); }); };
  return {name, get, nullptr, description, nullptr};
}

constinit std::array attributes{
    attribute<shape>("shape", "The extent of each axis."),
    attribute<ndim>("ndim", "The number of axes."),
    attribute<size>("size", "The number of elements."),
    attribute<dtype>("dtype", "The type of the elements."),
    attribute<base>("base", "The object that owns the memory, or None if the array does."),
    attribute<transposed>("T", "A view with the axes reversed."),
    attribute<tensor>("_tensor", "A usm_ndarray that views the same elements."),
    PyGetSetDef{},
};

nb::object make_base_class() {
  Slots slots{slot(Py_tp_dealloc, deallocate), {Py_tp_getset, attributes.data()}};
  add_indexing_slots(slots);
  add_operator_slots(slots);
  for (const PyType_Slot* one = array_buffer_slots(); one->slot != 0; ++one) slots.push_back(*one);
  slots.emplace_back();
  PyType_Spec spec{"hetra._core.ndarrays.ArrayBase", sizeof(NdArray), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                   slots.data()};
  PyObject* const type = PyType_FromSpec(&spec);
  if (type == nullptr) throw nb::python_error();
  return nb::steal(type);
}

/// What a function of `hetra.tensor` gave for `source`, with each array in it an ndarray.
nb::object adopted(nb::handle result, nb::handle source) {
  if (const Array* array = instance<Array>(result)) {
    return ndarray_instance(source) != nullptr ? derived_from(source, Array(*array))
                                               : make_ndarray(Array(*array));
  }
  if (!is_list_or_tuple(result)) return nb::borrow(result);
  nb::list items;
  for (const nb::handle item : result) items.append(adopted(item, source));
  return nb::tuple(items);
}

}  // namespace

nb::object make_object(PyTypeObject* type, Array&& array, nb::handle base) {
  if (type == nullptr) throw Error(Errc::type, "import hetra.numpy before using its arrays");
  PyObject* const self = allocate(type);
  if (self == nullptr) throw nb::python_error();
  new (&object_of(self).array) Array(std::move(array));
  object_of(self).base = Py_XNewRef(base.ptr());
  return nb::steal(self);
}

nb::object derived_from(nb::handle source, Array&& array) {
  const bool is_view = array.memory() == object_of(source).array.memory();
  if (is_device_scalar(source)) {
    return make_ndarray(is_view ? asarray(array, {}, Copy::always) : std::move(array));
  }
  const nb::object result = make_object(Py_TYPE(source.ptr()), std::move(array),
                                        is_view ? owner_of(source) : nb::handle());
  if (!is_ndarray(source)) result.attr("__array_finalize__")(source);
  return result;
}

nb::object twin_of(nb::handle source, Array&& array) {
  return is_device_scalar(source) ? make_object(classes.device_scalar, std::move(array))
                                  : derived_from(source, std::move(array));
}

void bind_ndarray(nb::module_& module) {
  const nb::handle base_class = make_base_class().release();
  classes.base = as_type(base_class);
  module.attr("ArrayBase") = base_class;
  module.def("set_classes", [](nb::handle ndarray, nb::handle device_scalar) {
    classes.ndarray = subclass_from(ndarray.inc_ref());
    classes.device_scalar = subclass_from(device_scalar.inc_ref());
    free_lists = {};
    classes.ndarray->tp_dealloc = classes.device_scalar->tp_dealloc = deallocate;
    // Python sends a derived class's `sq_item` to `__getitem__`, which counts from the end again.
    classes.ndarray->tp_as_sequence->sq_item = classes.base->tp_as_sequence->sq_item;
    classes.ndarray->tp_flags |= Py_TPFLAGS_SEQUENCE;  // For `match` statements.
  });
  module.def("make_object", [](Any type, Any x, Any owner) {
    const bool is_array = ndarray_instance(owner) != nullptr;
    const nb::handle named =
        is_array && owner.type().is(type) ? owner_of(owner) : nb::handle(owner);
    return make_object(subclass_from(type), Array(array_from(x)),
                       owner.is_none() ? nb::handle() : named);
  });
  module.def("adopted", [](Any result, Any source) { return adopted(result, source); });
  module.def("replace_array", [](Any x, Any with) { checked_object(x).array = array_from(with); });
  module.def("as_result", [](Any x) { return make_result(Array(array_from(x))); }, kInterruptible);
  // Unlike a usm_ndarray's, this computes a traced array, so that a fused function can branch.
  module.def("item", [](Any x) { return to_python(array_from(x).item()); }, kInterruptible);
}

}  // namespace hetra::python::numpy

namespace hetra::python {

Array* ndarray_instance(nb::handle object) {
  const bool is_one = PyObject_TypeCheck(object.ptr(), numpy::classes.base) != 0;
  return is_one ? &numpy::object_of(object).array : nullptr;
}

void bind_numpy(nb::module_& module) {
  nb::module_ part = module.def_submodule("ndarrays", "What hetra.numpy needs of C++.");
  numpy::bind_ndarray(part);
  numpy::bind_dispatcher(part);
  numpy::bind_operators(part);
  numpy::bind_following(part);
}

}  // namespace hetra::python
