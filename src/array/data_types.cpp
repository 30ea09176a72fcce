#include "hetra/data_types.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "expr/promotion.hpp"

namespace hetra {

DType supported_type(DType dtype, Device device) {
  return expr::narrowed(dtype, device.info().has_aspect_fp64);
}

DType result_type(std::span<const Operand> operands) {
  return expr::promote(operands, std::ranges::all_of(operands, [](const Operand& operand) {
                         return operand.array() == nullptr || has_fp64(operand.array()->queue());
                       }));
}

}  // namespace hetra
