// What is checked before anything is written.

#include "array/access.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"
#include "hetra/placement.hpp"

namespace hetra {

DType supported_type(DType dtype, Device device) {
  return narrowed(dtype, device.info().has_aspect_fp64);
}

DType common_type(const Queue& queue, std::initializer_list<Operand> operands) {
  return promote(std::span(operands.begin(), operands.size()), has_fp64(queue));
}

void check_supported(const Queue& queue, DType dtype) {
  const DType supported = narrowed(dtype, has_fp64(queue));
  if (supported != dtype) {
    fail(Errc::value, queue.device(), " has no ", dtype, "; use ", supported);
  }
}

void check_writable(const Array& x) {
  if (!x.writable()) fail(Errc::value, "the assignment destination is read-only; write to a copy");
}

void check_same_queue(const Queue& first, std::string_view first_name, const Queue& second,
                      std::string_view second_name) {
  if (first == second) return;
  fail(Errc::placement, first_name, " is on ", first, " and ", second_name, " on ", second,
       "; move one with ", second_name, ".to_device(", first_name, ".device)");
}

Placement place(std::span<const Operand> operands) {
  const Operand* first = nullptr;
  UsmKind kind = UsmKind::host;
  for (const Operand& operand : operands) {
    const Array* array = operand.array();
    if (array == nullptr) continue;
    if (first == nullptr) first = &operand;
    if (array->queue() != first->array()->queue()) {
      check_same_queue(first->array()->queue(), cat("x", first - operands.data() + 1),
                       array->queue(), cat("x", &operand - operands.data() + 1));
    }
    kind = coerce(kind, array->usm_kind());
  }
  if (first == nullptr) {
    fail(Errc::placement, "Execution placement can not be unambiguously inferred, as no argument ",
         "is an array; make one with asarray");
  }
  return {first->array()->queue(), kind};
}

void check_out(const Array& out, const Queue& queue, const Dims& shape, DType dtype) {
  check_writable(out);
  check_same_queue(queue, "x", out.queue(), "out");
  if (out.shape() != shape) {
    fail(Errc::value,
         "The shape of input and output arrays are inconsistent: the result has shape ", shape,
         " and out ", out.shape());
  }
  if (out.dtype() != dtype) {
    fail(Errc::value, "Output array of type ", dtype, " is needed, not ", out.dtype(),
         "; to convert, assign the result with out[...] =");
  }
}

}  // namespace hetra
