#include "hetra/data_types.hpp"
#include "array/functions.hpp"

namespace hetra::python {
namespace {

/// An array, a number, or a scalar that stands for a type.
Operand operand_or_type_from(nb::handle object) {
  if (const auto operand = try_operand(object)) return *operand;
  return Scalar(0).typed(dtype_from(object));
}

nb::handle promoted(const nb::tuple& objects) {
  std::vector<Operand> operands;
  for (const nb::handle object : objects) operands.push_back(operand_or_type_from(object));
  if (operands.empty()) throw Error(Errc::value, "result_type needs an array or a data type");
  return to_python(result_type(operands));
}

bool is_castable(Any from, DType to, Casting casting) {
  const Array* x = instance<Array>(from);
  if (x == nullptr) return can_cast(dtype_from(from), to, casting);
  return can_cast(x->dtype(), to, casting, x->queue().device().info().has_aspect_fp64);
}

}  // namespace

void bind_data_types(nb::module_& module) {
  module.def("result_type", promoted,
             nb::sig("def result_type(objects: tuple[object, ...], /) -> numpy.dtype[typing.Any]"));
  def_function(module, "can_cast", is_castable, {"from_", "to", "casting"});
  module.def("astype", [](Any x, const ArrayOptions& options, Any casting, Any copy) {
    const Interruption interruption;
    return same_or_new(x, astype(array_from(x), options, enum_from<Casting>(casting, "casting"),
                                 nb::bool_(copy) ? Copy::always : Copy::if_needed));
  });
}

}  // namespace hetra::python
