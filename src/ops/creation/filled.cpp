// New arrays that are filled with a value, or with a grid.

#include "hetra/creation.hpp"

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/manipulation.hpp"
#include "ops/creation/filled.hpp"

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

}  // namespace

Array array_of(const Operand& operand, const Queue& queue, DType scalar_type, UsmKind kind) {
  return operand.array() != nullptr ? *operand.array()
                                    : full({}, operand, {scalar_type, queue, kind});
}

Array empty_strided(const Dims& shape, const Dims& strides, const ArrayOptions& options) {
  const Reach ends = check_view(shape, strides, 1);
  const Array room = empty({ends.count()}, options);
  return {room.queue(), room.memory(), room.dtype(), {shape, strides, -ends.low}};
}

Array zeros(const Dims& shape, const ArrayOptions& options) {
  return filled(allocate_new(shape, options, DType::float64), 0);
}

Array ones(const Dims& shape, const ArrayOptions& options) {
  return filled(allocate_new(shape, options, DType::float64), 1);
}

Array full(const Dims& shape, const Operand& value, const ArrayOptions& options) {
  const Array* source = value.array();
  return filled(
      allocate_new(shape, source != nullptr ? following(*source, options) : options, value.dtype()),
      value);
}

Array zeros_like(const Array& x, const ArrayOptions& options) { return full_like(x, 0, options); }

Array ones_like(const Array& x, const ArrayOptions& options) { return full_like(x, 1, options); }

Array full_like(const Array& x, const Operand& value, const ArrayOptions& options) {
  return filled(allocate_like(x, options), value);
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
