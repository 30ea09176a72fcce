// The core of `hetra.ElementwiseKernel`.

#include "hetra/elementwise_kernel.hpp"

#include "array/functions.hpp"
#include "numpy/ndarray.hpp"

namespace hetra::python {
namespace {

ElementwiseKernel make_kernel(Any inputs, Any outputs, Any body, Any name, Any preamble, Any fma) {
  return {text_from(inputs, "in_params"),
          text_from(outputs, "out_params"),
          text_from(body, "operation"),
          {text_from(name, "name"), text_from(preamble, "preamble"), argument<bool>(fma, "fma")}};
}

nb::object call(const ElementwiseKernel& kernel, const nb::tuple& objects, Any size) {
  const Interruption interruption;
  std::vector<Operand> arguments;
  bool has_usm_ndarray = false;
  for (const nb::handle object : objects) {
    if (arguments.size() >= kernel.nin() && numpy::is_device_scalar(object)) {
      throw Error(Errc::type, "an element cannot be written to; pass an array as the output");
    }
    arguments.push_back(operand_from(object, "each argument"));
    has_usm_ndarray |= arguments.back().array() != nullptr && ndarray_instance(object) == nullptr;
  }
  nb::list results;
  for (Array& output :
       kernel.call(arguments, argument<std::optional<std::int64_t>>(size, "size"))) {
    if (objects.size() > kernel.nin()) {
      results.append(objects[kernel.nin() + results.size()]);
    } else {
      results.append(has_usm_ndarray ? nb::cast(std::move(output))
                                     : numpy::make_ndarray(std::move(output)));
    }
  }
  return results.size() == 1 ? nb::object(results[0]) : nb::tuple(results);
}

}  // namespace

void bind_elementwise_kernel(nb::module_& module) {
  nb::class_<ElementwiseKernel>(module, "ElementwiseKernel")
      .def(nb::new_(&make_kernel))
      .def_prop_ro("nin", &ElementwiseKernel::nin)
      .def_prop_ro("nout", &ElementwiseKernel::nout)
      .def("call", call,
           nb::sig("def call(self, arguments: object, size: object, /) -> typing.Any"));
}

}  // namespace hetra::python
