// Arrays that are empty, filled or copied.

#include "hetra/creation.hpp"

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/data_types.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"

namespace hetra {
namespace {

Array filled(Array target, const Operand& value) {
  if (value.array() != nullptr) {
    transfer(target, *value.array());
  } else {
    assign(target, value);
  }
  return target;
}

/// `options`, with what they leave out taken from `x`.
ArrayOptions following(const Array& x, ArrayOptions options) {
  if (!options.queue) options.queue = x.queue();
  if (!options.dtype) options.dtype = supported_type(x.dtype(), options.queue->device());
  if (!options.usm_kind) options.usm_kind = x.usm_kind();
  return options;
}

bool has_order(const Array& x, Order order) {
  if (order == Order::keep) return true;
  return (order != Order::f && x.is_c_contiguous()) || (order != Order::c && x.is_f_contiguous());
}

/// Why `x` cannot serve as it is, or null if it can.
const char* reason_to_copy(const Array& x, const ArrayOptions& options) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  if (options.dtype.value_or(supported_type(x.dtype(), queue.device())) != x.dtype()) {
    return "its type must change";
  }
  if (options.usm_kind.value_or(x.usm_kind()) != x.usm_kind()) return "its USM kind must change";
  if (!has_order(x, options.order)) return "its elements are not in the order asked for";
  return is_usable_on(x, queue) ? nullptr : "the new queue cannot use its memory";
}

}  // namespace

Array allocate_new(const Dims& shape, const ArrayOptions& options, DType natural_type) {
  const Queue queue = options.queue ? *options.queue : Queue::cached();
  return allocate(queue, options.usm_kind.value_or(UsmKind::device),
                  options.dtype.value_or(supported_type(natural_type, queue.device())), shape,
                  plain_axes(shape.size(), options.order == Order::f));
}

Array asarray(const Array& x, const ArrayOptions& options, Copy copy) {
  if (copy != Copy::always) {
    const char* reason = reason_to_copy(x, options);
    if (reason == nullptr) {
      if (!options.queue) return x;
      check_supported(*options.queue, x.dtype());
      return reattached(x, *options.queue);
    }
    if (copy == Copy::never) {
      fail(Errc::value, "copy=False, but the array must be copied because ", reason);
    }
  }
  return filled(empty_like(x, options), x);
}

Array apart_from(const Array& x, const Array& target) {
  return x.memory().impl().may_overlap(target.memory().impl()) ? asarray(x, {}, Copy::always) : x;
}

Array delivered(Array result, const Array* out) {
  if (out == nullptr) return result;
  check_out(*out, result.queue(), result.shape(), result.dtype());
  assign(*out, result);
  return *out;
}

Array array_of(const Operand& operand, const Queue& queue, DType scalar_type, UsmKind kind) {
  return operand.array() != nullptr ? *operand.array()
                                    : full({}, operand, {scalar_type, queue, kind});
}

Array empty(const Dims& shape, const ArrayOptions& options) {
  return allocate_new(shape, options, DType::float64);
}

Array empty_strided(const Dims& shape, const Dims& strides, const ArrayOptions& options) {
  const Reach ends = check_view(shape, strides, 1);
  const Array room = empty({ends.count()}, options);
  return {room.queue(), room.memory(), room.dtype(), {shape, strides, -ends.low}};
}

Array zeros(const Dims& shape, const ArrayOptions& options) {
  return filled(empty(shape, options), 0);
}

Array ones(const Dims& shape, const ArrayOptions& options) {
  return filled(empty(shape, options), 1);
}

Array full(const Dims& shape, const Operand& value, const ArrayOptions& options) {
  const Array* source = value.array();
  return filled(
      allocate_new(shape, source != nullptr ? following(*source, options) : options, value.dtype()),
      value);
}

Array empty_like(const Array& x, const ArrayOptions& options) {
  const Queue& queue = options.queue ? *options.queue : x.queue();
  return allocate(queue, options.usm_kind.value_or(x.usm_kind()),
                  options.dtype.value_or(supported_type(x.dtype(), queue.device())), x.shape(),
                  axes_like(x, options.order));
}

Array zeros_like(const Array& x, const ArrayOptions& options) { return full_like(x, 0, options); }

Array ones_like(const Array& x, const ArrayOptions& options) { return full_like(x, 1, options); }

Array full_like(const Array& x, const Operand& value, const ArrayOptions& options) {
  return filled(empty_like(x, options), value);
}

std::vector<Array> meshgrid(std::span<const Array> vectors, GridIndexing indexing) {
  const std::vector<Operand> operands(vectors.begin(), vectors.end());
  if (vectors.empty()) return {};
  const UsmKind kind = place(operands).kind;
  const auto axis_of = [&](std::size_t i) {
    return indexing == GridIndexing::xy && vectors.size() > 1 && i < 2 ? 1 - i : i;
  };
  Dims shape(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    if (vectors[i].ndim() != 1 || vectors[i].dtype() != vectors[0].dtype()) {
      fail(Errc::value, "meshgrid takes one-dimensional arrays of one type, and argument ", i + 1,
           " is ", vectors[i].dtype(), " of shape ", vectors[i].shape());
    }
    shape[axis_of(i)] = vectors[i].size();
  }
  std::vector<Array> grids;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    Dims along(vectors.size(), 1);
    along[axis_of(i)] = vectors[i].size();
    grids.push_back(full(shape, reshape(vectors[i], along), {.usm_kind = kind}));
  }
  return grids;
}

}  // namespace hetra
