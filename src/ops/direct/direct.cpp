#include "ops/direct/direct.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/promotion.hpp"
#include "array/tracing.hpp"
#include "engine/host/patches.hpp"
#include "engine/observed.hpp"
#include "expr/ops.hpp"
#include "hetra/detail/direct.hpp"
#include "hetra/placement.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/pending_work.hpp"

namespace hetra::direct {
namespace {

using engine::host::Patch;
using Operands = std::span<const Operand>;

/// A shape as a matrix. With more than two axes it is one row, which only dense arrays can fill.
class Frame {
 public:
  explicit Frame(const Dims& shape) : shape_(shape), size_(element_count(shape)) {}

  bool is_small() const { return size_ != 0 && size_ <= kMostElements; }
  std::int64_t rows() const { return shape_.size() == 2 ? shape_[0] : 1; }
  std::int64_t columns() const { return shape_.size() == 2 ? shape_[1] : size_; }

  /// Gives `patch` the strides that broadcast `x` over the frame, if there are any.
  bool fit(const Array& x, Patch& patch) const {
    const std::size_t rank = x.ndim();
    patch = {};
    if (rank == 0) return true;
    if (rank > shape_.size()) return false;
    if (shape_.size() > 2) {
      patch.stride = 1;
      return x.shape() == shape_ && x.is_c_contiguous();
    }
    const auto along = [&](std::size_t axis, std::int64_t extent, std::int64_t& stride) {
      if (x.shape()[axis] != 1) stride = x.strides()[axis];
      return x.shape()[axis] == 1 || x.shape()[axis] == extent;
    };
    return along(rank - 1, columns(), patch.stride) &&
           (rank == 1 || along(0, rows(), patch.row_stride));
  }

 private:
  const Dims& shape_;
  std::int64_t size_;
};

/// The operands of one operation, which need no conversion unless they are numbers.
class Inputs {
 public:
  /// `model` has the queue and the type that all must have.
  bool take(Operands operands, const Array& model, const Frame& frame) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (const Array* x = operands[i].array()) {
        if (x->dtype() != model.dtype() || x->queue() != model.queue()) return false;
        if (!frame.fit(*x, patches_[i])) return false;
      } else {
        if (!operands[i].scalar().fits(model.dtype())) return false;
        numbers_[i] = operands[i].scalar().to(model.dtype());
        patches_[i] = {&numbers_[i], 0, 0};
      }
    }
    operands_ = operands;
    return true;
  }

  /// Whether a result that follows their layout is in C order.
  bool suit_c_order() const {
    return std::ranges::all_of(patches_, [](const Patch& patch) {
      return patch.row_stride == 0 || std::abs(patch.row_stride) >= std::abs(patch.stride);
    });
  }

  std::span<const Patch> claimed() {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i].array() != nullptr) patches_[i].data = claim_to_read(*operands_[i].array());
    }
    return std::span(patches_).first(operands_.size());
  }

 private:
  Operands operands_;
  std::array<Patch, 2> patches_{};
  std::array<Element, 2> numbers_;
};

/// Types that a graph loads and computes on as they are.
bool is_primitive(DType type) { return type != DType::boolean && type != DType::float16; }

const Array* first_array(Operands operands) {
  const auto found = std::ranges::find_if(operands, &Operand::array);
  return found != operands.end() ? found->array() : nullptr;
}

/// The shape that the operands have together, if they broadcast at all.
Dims widest_shape(Operands operands, const Array& first) {
  Dims shape = first.shape();
  const Array* const last = operands.back().array();
  if (last == nullptr || last == &first) return shape;
  Dims other = last->shape();
  if (other.size() > shape.size()) std::swap(shape, other);
  std::int64_t* extent = shape.end() - other.size();
  for (const std::int64_t wanted : other) {
    if (*extent == 1) *extent = wanted;
    ++extent;
  }
  return shape;
}

/// Whether `op` is a single loop in the type of `model`.
bool is_one_loop(Op op, Operands operands, const Array& model) {
  return operands.size() == expr::info(op).arity && is_primitive(model.dtype()) &&
         std::ranges::all_of(operands,
                             [](const Operand& x) {
                               return x.array() == nullptr || x.array()->size() <= kMostElements;
                             }) &&
         is_allowed(model.queue()) &&
         loop_type(op, operands, has_fp64(model.queue())) == model.dtype();
}

/// A graph squares by multiplying.
Op as_computed(Op op, Operands& operands) {
  if (op != Op::pow || operands[1].array() != nullptr || operands[1].scalar().real() != 2 ||
      operands[1].scalar().imag() != 0) {
    return op;
  }
  operands = operands.first(1);
  return Op::square;
}

}  // namespace

bool is_allowed(const Queue& queue) {
  return is_in_process(queue) && Tracing::active == nullptr &&
         engine::Transcription::active == nullptr && !runtime::is_profiling();
}

Array allocate(const Queue& queue, UsmKind kind, DType type, const Dims& shape) {
  Layout layout{shape, shape};
  std::int64_t count = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    layout.strides[axis] = std::exchange(count, count * shape[axis]);
  }
  return ArrayAccess::make(queue, Memory(queue, kind, count * size_of(type)), type,
                           std::move(layout), true);
}

std::byte* element(const Array& x, std::int64_t offset) {
  return is_allowed(x.queue()) ? claim(x) + offset * size_of(x.dtype()) : nullptr;
}

const std::byte* element_to_read(const Array& x, std::int64_t offset) {
  return is_allowed(x.queue()) ? claim_to_read(x) + offset * size_of(x.dtype()) : nullptr;
}

Expiring::Expiring(const Array& x) { runtime::PendingWork::expiring = &x.memory().handle(); }
Expiring::~Expiring() { runtime::PendingWork::expiring = nullptr; }

std::optional<Array> apply(Op op, Operands operands) {
  const Array* const model = first_array(operands);
  if (model == nullptr || !is_one_loop(op, operands, *model)) return std::nullopt;
  op = as_computed(op, operands);
  const Dims shape = widest_shape(operands, *model);
  const Frame frame(shape);
  Inputs inputs;
  if (!frame.is_small() || !inputs.take(operands, *model, frame) || !inputs.suit_c_order()) {
    return std::nullopt;
  }
  const Array* const last = operands.back().array();
  const UsmKind kind = coerce(model->usm_kind(), (last != nullptr ? last : model)->usm_kind());
  std::optional<Array> result =
      allocate(model->queue(), kind, expr::result_of(op, model->dtype()), shape);
  const auto patches = inputs.claimed();
  engine::host::apply_to_patches(op, model->dtype(), {claim(*result), frame.columns(), 1}, patches,
                                 frame.rows(), frame.columns());
  return result;
}

bool apply(Op op, Operands operands, const Array& out) {
  const Array* const model = first_array(operands);
  if (model == nullptr || !is_one_loop(op, operands, *model)) return false;
  op = as_computed(op, operands);
  const Frame frame(out.shape());
  Inputs inputs;
  Patch target;
  if (!out.writable() || out.dtype() != expr::result_of(op, model->dtype()) ||
      out.queue() != model->queue() || !frame.is_small() ||
      widest_shape(operands, *model) != out.shape() || !frame.fit(out, target) ||
      !inputs.take(operands, *model, frame)) {
    return false;
  }
  const auto patches = inputs.claimed();
  target.data = claim(out);
  engine::host::apply_to_patches(op, model->dtype(), target, patches, frame.rows(),
                                 frame.columns());
  return true;
}

bool assign(const Array& target, const Operand& value) {
  if (!is_allowed(target.queue()) || is_own_value(target, value)) return false;
  const Frame frame(target.shape());
  Inputs inputs;
  Patch patch;
  if (!frame.is_small() || !target.writable() ||
      (value.array() != nullptr && target.dtype() == DType::boolean) || !frame.fit(target, patch) ||
      !inputs.take({&value, 1}, target, frame)) {
    return false;
  }
  const Patch source = inputs.claimed().front();
  patch.data = claim(target);
  engine::host::copy_patch(target.dtype(), patch, source, frame.rows(), frame.columns());
  return true;
}

}  // namespace hetra::direct
