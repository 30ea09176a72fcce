#include "hetra/data_types.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "base/text.hpp"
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

DType common_type(const Queue& queue, std::initializer_list<Operand> operands) {
  return expr::promote(std::span(operands.begin(), operands.size()), has_fp64(queue));
}

bool can_cast(DType from, DType to, Casting casting, bool has_fp64) {
  if (casting == Casting::safe) return expr::can_cast_safely(from, to, has_fp64);
  if (casting == Casting::same_kind) return expr::can_cast_same_kind(from, to);
  return casting == Casting::unsafe || from == to;
}

Array astype(const Array& x, ArrayOptions options, Casting casting, Copy copy) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  const DType type = options.dtype.value_or(default_real_type(queue));
  if (!can_cast(x.dtype(), type, casting, has_fp64(queue))) {
    fail(Errc::type, x.dtype(), " does not convert to ", type, " with casting='", casting, "'");
  }
  options.dtype = type;
  return asarray(x, options, copy);
}

}  // namespace hetra
