#include "hetra/manipulation.hpp"
#include "array/functions.hpp"

namespace hetra::python {

void bind_manipulation(nb::module_& module) {
  def_function(module, "broadcast_to", broadcast_to, {"x", "shape"});
  def_function(module, "broadcast_arrays", broadcast_arrays, {"arrays"});
  def_function(module, "broadcast_shapes",
               +[](std::span<const Dims> shapes) { return to_python(broadcast_shapes(shapes)); },
               {"shapes"});
  def_function(module, "permute_dims", permute_dims, {"x", "axes"});
  def_function(module, "transpose", +[](In x, Axes axes) { return transpose(x, axes); },
               {"x", "axes"});
  def_function(module, "diag", diag, {"x", "k"});
  def_function(module, "matrix_transpose", matrix_transpose, {"x"});
  def_function(module, "expand_dims", expand_dims, {"x", "axis"});
  def_function(module, "flip", flip, {"x", "axis"});
  def_function(module, "moveaxis", moveaxis, {"x", "source", "destination"});
  def_function(module, "swapaxes", swapaxes, {"x", "axis1", "axis2"});
  def_function(module, "unstack", unstack, {"x", "axis"});
  def_function(module, "concat", concat, {"arrays", "axis"});
  def_function(module, "stack", stack, {"arrays", "axis"});
  def_function(module, "roll", roll, {"x", "shift", "axis"});
  def_function(module, "tile", tile, {"x", "repetitions"});
  def_function(module, "repeat", repeat, {"x", "repeats", "axis"});
  // These two give the very object where nothing changes.
  module.def("squeeze", [](Any x, Any axis) {
    return same_or_new(x, squeeze(array_from(x), argument<std::optional<Dims>>(axis, "axis")));
  });
  module.def(
      "reshape",
      [](Any x, Any shape, Any order, Any copy) {
        return same_or_new(x, reshape(array_from(x), dims_from(shape, "shape"),
                                      order_from(order, "CF"), copy_from(copy)));
      },
      kInterruptible);
}

}  // namespace hetra::python
