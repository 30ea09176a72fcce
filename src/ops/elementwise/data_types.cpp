#include "hetra/data_types.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"

namespace hetra {

DType result_type(std::span<const Operand> operands) {
  return promote(operands, std::ranges::all_of(operands, [](const Operand& operand) {
                   return operand.array() == nullptr || has_fp64(operand.array()->queue());
                 }));
}

bool can_cast(DType from, DType to, Casting casting, bool has_fp64) {
  if (casting == Casting::safe) return can_cast_safely(from, to, has_fp64);
  if (casting == Casting::same_kind) return can_cast_same_kind(from, to);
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
