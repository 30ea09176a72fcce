// The methods that NumPy's arrays have too, with NumPy's arguments.

#include "array/functions.hpp"
#include "hetra/data_types.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"

namespace hetra::python {
namespace {

using Self = nb::pointer_and_handle<Array>;

ReduceOptions reduce_options_from(Any axis, Any out, Any keepdims) {
  return {argument<std::optional<Dims>>(axis, "axis"), argument<bool>(keepdims, "keepdims"),
          optional_array_from(out, "out")};
}

Array typed_mean(In x, const ReduceOptions& options, MaybeType dtype) {
  return mean(asarray(x, {.dtype = dtype}), options);
}

void bind_reducing_methods(ArrayClass& array) {
  const nb::none none;
  for (const auto& [name, function] : {std::pair("sum", &sum), std::pair("mean", &typed_mean)}) {
    array.def(
        name,
        [reduce = function](In x, Any axis, Any dtype, Any out, Any keepdims) {
          return same_or_new(
              out, reduce(x, reduce_options_from(axis, out, keepdims), optional_dtype_from(dtype)));
        },
        "axis"_a = none, "dtype"_a = none, "out"_a = none, "keepdims"_a = false, kInterruptible,
        (std::string("The same as `tensor.") + name + "`.").c_str());
  }
  for (const auto& [name, function] : {std::pair("min", &min), std::pair("max", &max)}) {
    array.def(
        name,
        [reduce = function](In x, Any axis, Any out, Any keepdims) {
          return same_or_new(out, reduce(x, reduce_options_from(axis, out, keepdims)));
        },
        "axis"_a = none, "out"_a = none, "keepdims"_a = false, kInterruptible,
        (std::string("The same as `tensor.") + name + "`.").c_str());
  }
}

/// NumPy hands these back to `__array_function__`, which knows their arguments.
void bind_numpy_functions(ArrayClass& array) {
  constexpr std::string_view kArguments =
      "def (self, *args: typing.Any, **kwargs: typing.Any) -> usm_ndarray";
  const auto numpy = [](const char* name) {
    return nb::getattr(nb::module_::import_("numpy"), name);
  };
  for (const char* name : {"all", "any", "argmax", "argmin", "argsort", "clip", "conj", "cumsum",
                           "dot", "prod", "ravel", "round", "squeeze", "std", "swapaxes", "var"}) {
    array.def(
        name,
        [=](Self x, const nb::args& args, const nb::kwargs& kwargs) -> ArrayObject {
          return numpy(name)(x.h, *args, **kwargs);
        },
        nb::sig((std::string(kArguments).insert(kArguments.find('('), name)).c_str()),
        (std::string("The same as `numpy.") + name + "`, on the array's device.").c_str());
  }
  array.def(
      "transpose",
      [=](Self x, const nb::args& axes) -> ArrayObject {
        if (axes.size() > 1) return numpy("transpose")(x.h, axes);
        return numpy("transpose")(x.h, *axes);
      },
      nb::sig("def transpose(self, *axes: typing.Any) -> usm_ndarray"),
      "A view with the axes in this order, or reversed.");
}

}  // namespace

void bind_methods(ArrayClass& array) {
  bind_numpy_functions(array);
  bind_reducing_methods(array);
  array
      .def(
          "reshape",
          [](Self x, const nb::args& shape, Any order, Any copy) {
            const Dims extents =
                dims_from(shape.size() == 1 ? shape[0] : nb::handle(shape), "shape");
            return same_or_new(x.h,
                               reshape(*x.p, extents, order_from(order, "CF"), copy_from(copy)));
          },
          "shape"_a, "order"_a = "C", "copy"_a = nb::none(), kInterruptible,
          "The same as `tensor.reshape`. The extents may be separate arguments.")
      .def(
          "astype",
          [](Self x, Any dtype, Any order, Any casting, Any copy) {
            return same_or_new(x.h, astype(*x.p,
                                           {.dtype = optional_dtype_from(dtype),
                                            .order = order_from(order, "CFAK")},
                                           enum_from<Casting>(casting, "casting"),
                                           nb::bool_(copy) ? Copy::always : Copy::if_needed));
          },
          "dtype"_a, nb::kw_only(), "order"_a = "K", "casting"_a = "unsafe", "copy"_a = true,
          kInterruptible, "The same as `tensor.astype`.")
      .def(
          "copy",
          [](In x, Any order) {
            return asarray(x, {.order = order_from(order, "CFAK")}, Copy::always);
          },
          "order"_a = "C", kInterruptible, "A copy on the same queue, in the same kind of memory.")
      .def(
          "view",
          [](In x, Any dtype) {
            return view_as(x, optional_dtype_from(dtype).value_or(x.dtype()));
          },
          "dtype"_a = nb::none(),
          "A view of the same bytes as another type, whose size sets the last axis's length.")
      .def(
          "item", [](In x) { return to_python(item_of(x)); },
          nb::sig("def item(self) -> typing.Any"), "The only element, as a Python number.")
      .def(
          "tolist",
          [](Self x) {
            const nb::object copy = nb::module_::import_("hetra.tensor").attr("asnumpy")(x.h);
            return with_room([&] { return copy.attr("tolist")(); });
          },
          nb::sig("def tolist(self) -> typing.Any"), "The elements, as nested lists of numbers.");
}

}  // namespace hetra::python
