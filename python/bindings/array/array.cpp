// usm_ndarray: its constructor, attributes and conversions.

#include <nanobind/stl/pair.h>

#include "array/docstrings.hpp"
#include "convert.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "interop/exchange.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Self = const Array&;

Array construct(Any shape, Any dtype, Any strides, Any buffer, Any offset, Any order,
                Any keywords) {
  const Order layout_order = order_from(order, "CF");
  Layout layout{dims_from(shape, "shape"), {}, integer_from(offset, "offset")};
  if (!strides.is_none()) layout.strides = dims_from(strides, "strides");
  const std::optional<DType> type = optional_dtype_from(dtype);

  if (const Array* base = instance<Array>(buffer)) {
    if (strides.is_none()) layout.strides = contiguous_strides(layout.shape, layout_order);
    return {base->queue(), base->memory(), type.value_or(base->dtype()), layout, base->writable()};
  }
  if (const auto* memory = instance<MemoryObject>(buffer)) {
    if (strides.is_none()) layout.strides = contiguous_strides(layout.shape, layout_order);
    const DType usual = supported_type(DType::float64, memory->queue.device());
    return Array::within(memory->queue, memory->region(), type.value_or(usual), layout);
  }
  if (!nb::isinstance<nb::str>(buffer) && !nb::isinstance<nb::bytes>(buffer)) {
    throw Error(Errc::value,
                "buffer must be 'device', 'shared', 'host', USM memory or a usm_ndarray");
  }
  const nb::object queue = keywords.is_none() ? nb::none() : keywords.attr("get")("queue");
  const ArrayOptions options{type, queue_from(nb::none(), queue), usm_kind_from(buffer),
                             layout_order};
  return strides.is_none() ? empty(layout.shape, options)
                           : empty_strided(layout.shape, layout.strides, options);
}

nb::object tensor_helper(const char* name, const char* module = "hetra.tensor") {
  return nb::module_::import_(module).attr(name);
}

void set_shape(Array& x, Any shape) {
  const Array reshaped = reshape(x, dims_from(shape, "shape"));
  if (reshaped.memory() != x.memory()) {
    throw nb::attribute_error("this shape needs a copy of the elements; use reshape");
  }
  x = reshaped;
}

nb::object array_namespace(Self, Any version) {
  const nb::object revisions = tensor_helper("REVISIONS", "hetra.tensor._inspection");
  if (!version.is_none()) {
    text_from(version, "api_version");
    if (!nb::bool_(revisions.attr("count")(nb::handle(version)))) {
      throw Error(Errc::value,
                  std::string("api_version must be one of ") + nb::str(revisions).c_str());
    }
  }
  return nb::module_::import_("hetra.tensor");
}

std::pair<std::uintptr_t, std::uintptr_t> byte_bounds(Self x) {
  const Region region = x.region();
  const auto first = reinterpret_cast<std::uintptr_t>(region.data());
  return {first, first + region.size()};
}

void bind_attributes(ArrayClass& array) {
  array
      .def_prop_rw(
          "shape", [](Self x) { return to_python(x.shape()); }, set_shape, array_docs::kShape)
      .def_prop_ro(
          "strides", [](Self x) { return to_python(x.strides()); }, array_docs::kStrides)
      .def_prop_ro("ndim", &Array::ndim, "The number of axes.")
      .def_prop_ro("size", &Array::size, "The number of elements.")
      .def_prop_ro(
          "dtype", [](Self x) { return to_python(x.dtype()); },
          nb::sig("def dtype(self) -> numpy.dtype[typing.Any]"), "The type of the elements.")
      .def_prop_ro(
          "itemsize", [](Self x) { return size_of(x.dtype()); }, "The bytes in one element.")
      .def_prop_ro(
          "nbytes", [](Self x) { return x.size() * size_of(x.dtype()); },
          "The bytes in all elements.")
      .def_prop_ro(
          "usm_type", [](Self x) { return to_string(x.usm_kind()); },
          R"(The kind of memory, which is "device", "shared" or "host".)")
      .def_prop_ro(
          "device", [](Self x) { return ArrayDevice{x.queue()}; },
          "Where the array is, as `device=` takes it. It stands for the queue.")
      .def_prop_ro(
          "sycl_queue", [](Self x) { return to_python(x.queue()); },
          "The queue on which work on the array runs.")
      .def_prop_ro(
          "sycl_device", [](Self x) { return x.queue().device(); }, "The queue's device.")
      .def_prop_ro(
          "sycl_context", [](Self x) { return Context(x.queue().context()); },
          "The queue's context.")
      .def_prop_ro(
          "usm_data", [](Self x) { return to_python(x.queue(), x.memory()); },
          "The whole allocation that the array is a view of, as an object of `hetra.memory`.")
      .def_prop_ro("__sycl_usm_array_interface__", interface_of,
                   "The array, described for other libraries.")
      .def_prop_ro(
          "flags",
          [](nb::handle_t<Array> x) { return tensor_helper("Flags", "hetra.tensor._flags")(x); },
          nb::sig("def flags(self) -> hetra.tensor._flags.Flags"), array_docs::kFlags)
      .def_prop_ro(
          "_pointer", [](Self x) { return reinterpret_cast<std::uintptr_t>(x.data()); },
          "The address of the element with index zero. Wait for the queue before using it.")
      .def_prop_ro(
          "_element_offset", [](Self x) { return x.layout().offset; },
          "How many elements into its allocation that element lies.")
      .def_prop_ro("_byte_bounds", byte_bounds,
                   "The address of the lowest element, and the one after the highest.")
      .def_prop_ro("_c_contiguous", &Array::is_c_contiguous)
      .def_prop_ro("_f_contiguous", &Array::is_f_contiguous)
      .def_prop_rw("_writable", &Array::writable, &Array::set_writable);
}

void bind_views(ArrayClass& array) {
  array.def_prop_ro("mT", matrix_transpose, "A view with the last two axes swapped.")
      .def_prop_ro(
          "T",
          [](Self x) {
            if (x.ndim() != 2) {
              throw Error(Errc::value, ".T needs two axes; use .mT or permute_dims");
            }
            return matrix_transpose(x);
          },
          array_docs::kTransposed)
      .def_prop_ro("real", real_view, "A view of the real parts.")
      .def_prop_ro("imag", imag_view,
                   "A view of the imaginary parts, or read-only zeros if the array is not complex.")
      .def(
          "to_device",
          [](Self x, Any device, Any stream) {
            const Queue target = queue_from(device);
            Array moved = x.to_device(target);
            if (const auto waiter = queue_from(nb::none(), stream)) {
              waiter->submit_barrier(std::array{target.submit_barrier()});
            }
            return moved;
          },
          "device"_a, nb::kw_only(), "stream"_a = nb::none(), kInterruptible,
          nb::sig("def to_device(self, device: Device | SyclQueue | SyclDevice | str | None, /, *, "
                  "stream: SyclQueue | None = None) -> usm_ndarray"),
          array_docs::kToDevice);
}

void bind_conversions(ArrayClass& array) {
  const auto element = [](Self x) { return to_python(item_of(x)); };
  array.def("__bool__", [=](Self x) { return nb::bool_(element(x)); })
      .def("__int__", [=](Self x) { return nb::int_(element(x)); })
      .def("__float__", [=](Self x) { return nb::float_(element(x)); })
      .def("__complex__",
           [](Self x) {
             const Scalar value = item_of(x);
             return std::complex(static_cast<double>(value.real()), value.imag());
           })
      .def("__index__",
           [=](Self x) {
             if (!is_integer(x.dtype())) {
               throw Error(Errc::index,
                           "only an integer array can be an index; convert it with astype");
             }
             return nb::int_(element(x));
           })
      .def(
          "__array_namespace__", array_namespace, nb::kw_only(), "api_version"_a = nb::none(),
          nb::sig("def __array_namespace__(self, *, api_version: str | None = None) -> typing.Any"),
          "The module `hetra.tensor`.")
      .def("__format__",
           [=](nb::pointer_and_handle<Array> x, const nb::str& specification) {
             if (nb::len(specification) == 0) return nb::str(x.h);
             if (x.p->ndim() != 0) {
               throw Error(Errc::type,
                           "only an array with no axes takes a format; use print_options");
             }
             return nb::str(element(*x.p).attr("__format__")(specification));
           })
      .def("__repr__",
           [](nb::handle_t<Array> x) { return nb::str(tensor_helper("usm_ndarray_repr")(x)); })
      .def("__str__",
           [](nb::handle_t<Array> x) { return nb::str(tensor_helper("usm_ndarray_str")(x)); });
}

}  // namespace

ArrayClass bind_array(nb::module_& module) {
  ArrayClass array(module, "usm_ndarray", nb::is_weak_referenceable(), nb::pooled(),
                   nb::type_slots(array_buffer_slots()), array_docs::kClass);
  array.def(
      "__init__",
      [](Array* self, Any shape, Any dtype, Any strides, Any buffer, Any offset, Any order,
         Any keywords) {
        new (self) Array(construct(shape, dtype, strides, buffer, offset, order, keywords));
      },
      "shape"_a, "dtype"_a = nb::none(), "strides"_a = nb::none(), "buffer"_a = "device",
      "offset"_a = 0, "order"_a = "C", "buffer_ctor_kwargs"_a = nb::none());
  bind_attributes(array);
  bind_views(array);
  bind_conversions(array);
  return array;
}

}  // namespace hetra::python
