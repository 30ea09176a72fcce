#include "convert.hpp"

namespace hetra::python {

void bind_manipulation(nb::module_& module) {
  module.def("broadcast_to", [](Any x, Any shape) {
    return broadcast_to(array_from(x), dims_from(shape, "shape"));
  });
  module.def("permute_dims",
             [](Any x, Any axes) { return permute_dims(array_from(x), dims_from(axes, "axes")); });
  module.def("matrix_transpose", [](Any x) { return matrix_transpose(array_from(x)); });
  module.def("reshape", [](Any x, Any shape, Any order, Any copy) {
    return same_or_new(x, reshape(array_from(x), dims_from(shape, "shape"), order_from(order, "CF"),
                                  copy_from(copy)));
  });
}

}  // namespace hetra::python
