// `x[indices] op= value`, with every repeat of an index counted.

#include "array/promotion.hpp"
#include "base/text.hpp"
#include "expr/merging.hpp"
#include "expr/ops.hpp"
#include "hetra/indexing.hpp"
#include "ops/indexing/gather.hpp"

namespace hetra {
namespace {

void check_types(Op op, const Array& x, const Operand& value) {
  const expr::OpInfo& info = expr::info(op);
  if (!expr::is_merging(op)) {
    std::vector<std::string> names;
    names.reserve(expr::kMergingOps.size());
    for (const Op merging : expr::kMergingOps) names.emplace_back(expr::info(merging).name);
    fail(Errc::value, info.name, " cannot merge values in any order; use one of ",
         join(names, ", "));
  }
  const DType type = loop_type(op, std::array{Operand(x), value}, has_fp64(x.queue()));
  if (!expr::contains(info.types, expr::computed_as(x.dtype())) ||
      !can_cast_same_kind(type, x.dtype())) {
    fail(Errc::dtype, info.name, " of ", x.dtype(), " and ", value.dtype(), " gives ", type,
         ", which cannot be stored in place; convert one with astype");
  }
}

/// The engines have no arithmetic for float16 or for bytes that stand for true, and a device's
/// atomics may not reach other memory than its own.
bool needs_working_copy(const Array& x) {
  return x.dtype() == DType::float16 || x.dtype() == DType::boolean ||
         (x.usm_kind() != UsmKind::device && !is_in_process(x.queue()));
}

/// `select` gives the selection from `x`, or from an array of its shape.
template <class Select>
void merge_into(Op op, const Array& x, const Operand& value, const Select& select) {
  check_writable(x);
  check_types(op, x, value);
  if (!needs_working_copy(x)) return select(x).merge(op, value);
  Computation copying(x.queue(), x.shape());
  const Array copy =
      copying.collect(copying.read(x, expr::computed_as(x.dtype())), UsmKind::device);
  select(copy).merge(op, value);
  assign(x, copy);
}

}  // namespace

void reduce_at(Op op, const Array& x, std::span<const Index> indices, const Operand& value) {
  merge_into(op, x, value, [&](const Array& target) { return selection_at(target, indices); });
}

void put_reduce(Op op, const Array& x, const Array& indices, const Operand& values,
                std::optional<std::int64_t> axis, IndexMode mode) {
  merge_into(op, x, values,
             [&](const Array& target) { return along_vector(target, indices, axis, mode); });
}

}  // namespace hetra
