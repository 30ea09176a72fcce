// The methods that NumPy's arrays have too, with NumPy's arguments.

#include "array/docstrings.hpp"
#include "array/example.hpp"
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
  for (const auto& [name, function, doc] : {std::tuple("sum", &sum, array_docs::kSum),
                                            std::tuple("mean", &typed_mean, array_docs::kMean)}) {
    array.def(
        name,
        [reduce = function](In x, Any axis, Any dtype, Any out, Any keepdims) {
          return same_or_new(
              out, reduce(x, reduce_options_from(axis, out, keepdims), optional_dtype_from(dtype)));
        },
        "axis"_a = none, "dtype"_a = none, "out"_a = none, "keepdims"_a = false, kInterruptible,
        doc);
  }
  for (const auto& [name, function, doc] :
       {std::tuple("min", &min, array_docs::kMin), std::tuple("max", &max, array_docs::kMax)}) {
    array.def(
        name,
        [reduce = function](In x, Any axis, Any out, Any keepdims) {
          return same_or_new(out, reduce(x, reduce_options_from(axis, out, keepdims)));
        },
        "axis"_a = none, "out"_a = none, "keepdims"_a = false, kInterruptible, doc);
  }
}

constexpr auto kNumPyMethods = std::to_array<std::pair<const char*, Example>>({
    {"all", {"[[1, 2], [0, 4]]", "x.all(1)", "[ True False]"}},
    {"any", {"[[0, 2], [0, 0]]", "x.any(1)", "[ True False]"}},
    {"argmax", {"[[3, 9], [8, 2]]", "x.argmax(), x.argmax(1)", "1 [1 0]"}},
    {"argmin", {"[[3, 9], [8, 2]]", "x.argmin(), x.argmin(1)", "3 [0 1]"}},
    {"argsort", {"[30, 10, 20]", "x.argsort()", "[1 2 0]"}},
    {"clip", {"[-5, 2, 9]", "x.clip(0, 5)", "[0 2 5]"}},
    {"conj", {"[1 + 2j]", "x.conj()", "[1.-2.j]"}},
    {"cumsum", {"[[1, 2], [3, 4]]", "x.cumsum()", "[ 1  3  6 10]"}},
    {"dot", {"[1, 2, 3]", "x.dot(x)", "14"}},
    {"prod", {"[[1, 2], [3, 4]]", "x.prod(0)", "[3 8]"}},
    {"ravel", {"[[1, 2], [3, 4]]", "x.ravel(), x.ravel('F')", "[1 2 3 4] [1 3 2 4]"}},
    {"round", {"[ht.pi, ht.e]", "x.round(2)", "[3.14 2.72]"}},
    {"squeeze", {"[[1], [2]]", "x.squeeze()", "[1 2]"}},
    {"std", {"[1, 3, 5]", "x.std(ddof=1)", "2."}},
    {"swapaxes", {"[[1, 2, 3]]", "x.swapaxes(0, 1).shape", "(3, 1)"}},
    {"var", {"[1, 3]", "x.var(), x.var(ddof=1)", "1. 2."}},
});

std::string docstring_of(const char* name, const Example& example) {
  return std::string("The same as `numpy.") + name + R"(`, computed on the array's device.

Parameters
----------
*args, **kwargs
    The arguments of NumPy's function that follow the array. Other arrays must be usm_ndarrays on
    the same queue, and the result is one too.

)" + example.section();
}

/// NumPy hands these back to `__array_function__`, which knows their arguments.
void bind_numpy_functions(ArrayClass& array) {
  constexpr std::string_view kArguments =
      "def (self, *args: typing.Any, **kwargs: typing.Any) -> usm_ndarray";
  const auto numpy = [](const char* name) {
    return nb::getattr(nb::module_::import_("numpy"), name);
  };
  for (const auto& method : kNumPyMethods) {
    const char* name = method.first;
    array.def(
        name,
        [=](Self x, const nb::args& args, const nb::kwargs& kwargs) -> ArrayObject {
          return numpy(name)(x.h, *args, **kwargs);
        },
        nb::sig((std::string(kArguments).insert(kArguments.find('('), name)).c_str()),
        docstring_of(name, method.second).c_str());
  }
  array.def(
      "transpose",
      [=](Self x, const nb::args& axes) -> ArrayObject {
        if (axes.size() > 1) return numpy("transpose")(x.h, axes);
        return numpy("transpose")(x.h, *axes);
      },
      nb::sig("def transpose(self, *axes: typing.Any) -> usm_ndarray"), array_docs::kTranspose);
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
          "shape"_a, "order"_a = "C", "copy"_a = nb::none(), kInterruptible, array_docs::kReshape)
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
          kInterruptible, array_docs::kAstype)
      .def(
          "copy",
          [](In x, Any order) {
            return asarray(x, {.order = order_from(order, "CFAK")}, Copy::always);
          },
          "order"_a = "C", kInterruptible, array_docs::kCopy)
      .def(
          "view",
          [](In x, Any dtype) {
            return view_as(x, optional_dtype_from(dtype).value_or(x.dtype()));
          },
          "dtype"_a = nb::none(), array_docs::kView)
      .def(
          "item", [](In x) { return to_python(item_of(x)); },
          nb::sig("def item(self) -> typing.Any"), array_docs::kItem)
      .def(
          "tolist",
          [](Self x) {
            const nb::object copy = nb::module_::import_("hetra.tensor").attr("asnumpy")(x.h);
            return with_room([&] { return copy.attr("tolist")(); });
          },
          nb::sig("def tolist(self) -> typing.Any"), array_docs::kToList);
}

}  // namespace hetra::python
