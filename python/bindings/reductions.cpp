#include "convert.hpp"

namespace hetra::python {
namespace {

ReduceOptions options_from(nb::handle axis, nb::handle keepdims, nb::handle out) {
  return {.axes = axis.is_none() ? std::nullopt : std::optional(dims_from(axis, "axis")),
          .keepdims = static_cast<bool>(nb::bool_(keepdims)),
          .out = out_from(out)};
}

double correction_from(nb::handle object) {
  return static_cast<double>(scalar_from(object, "correction").real());
}

void bind(nb::module_& module, const char* name,
          Array (*reduce)(const Array&, const ReduceOptions&)) {
  module.def(name, [reduce](Any x, Any axis, Any keepdims, Any out) {
    return same_or_new(out, reduce(array_from(x), options_from(axis, keepdims, out)));
  });
}

/// For a reduction with one more argument, which `convert` reads.
template <class Extra>
void bind(nb::module_& module, const char* name,
          Array (*reduce)(const Array&, const ReduceOptions&, Extra),
          Extra (*convert)(nb::handle)) {
  module.def(name, [reduce, convert](Any x, Any axis, Any keepdims, Any out, Any extra) {
    return same_or_new(out,
                       reduce(array_from(x), options_from(axis, keepdims, out), convert(extra)));
  });
}

}  // namespace

void bind_reductions(nb::module_& module) {
  bind(module, "sum", sum, optional_dtype_from);
  bind(module, "prod", prod, optional_dtype_from);
  bind(module, "min", min);
  bind(module, "max", max);
  bind(module, "argmin", argmin);
  bind(module, "argmax", argmax);
  bind(module, "all", all);
  bind(module, "any", any);
  bind(module, "mean", mean);
  bind(module, "var", var, correction_from);
  bind(module, "std", stddev, correction_from);
}

}  // namespace hetra::python
