#include "ops/linalg/small_matrices.hpp"

#include "array/access.hpp"
#include "base/shape.hpp"
#include "engine/engine.hpp"
#include "expr/type_set.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "ops/linalg/matrices.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::linalg {
namespace {

using engine::SmallRoutine;

/// `x` in `type`, broadcast over `batch`, with three axes.
Array flat_stack(const Array& x, DType type, const Dims& batch) {
  if (x.dtype() == type && x.ndim() == 3 && batch_of(x) == batch) return x;
  const auto sides = sides_of(x);
  return reshape(broadcast_to(asarray(x, {.dtype = type}), stacked(batch, sides[0], sides[1])),
                 {element_count(batch), sides[0], sides[1]});
}

engine::StridedStack strides_of(const Array& stack) {
  return {address_of(stack), stack.strides()[0], stack.strides()[1], stack.strides()[2]};
}

bool can_fail(SmallRoutine routine) {
  using enum SmallRoutine;
  return routine != det && routine != slogdet && routine != cross && routine != qr;
}

/// A word for a kernel to set, in memory that the host reads directly if the device has such.
class Flag {
 public:
  explicit Flag(const Queue& queue)
      : word_(zeros(
            {}, {DType::int32, queue,
                 queue.device().info().offers(UsmKind::host) ? UsmKind::host : UsmKind::device})),
        address_(reinterpret_cast<int*>(address_of(word_))) {}

  int* address() const { return address_; }
  bool is_set() const {
    if (word_.usm_kind() == UsmKind::device) return word_.item().real() != 0;
    word_.queue().impl().wait();
    return *address_ != 0;
  }

 private:
  Array word_;
  int* address_;
};

}  // namespace

std::optional<SmallSolution> solve_if_small(const Array& x, const SmallRequest& request) {
  if (!is_inexact(x.dtype())) return std::nullopt;
  const Queue& queue = x.queue();
  const Dims batch = batch_of(x);
  engine::SmallSolvePlan plan{.routine = request.routine,
                              .type = expr::computed_as(x.dtype()),
                              .batch = element_count(batch),
                              .rows = sides_of(x)[0],
                              .columns = sides_of(x)[1],
                              .extra = request.extra,
                              .with_vectors = request.with_vectors,
                              .any_signs = request.any_signs};
  if (!plan.suits(queue)) return std::nullopt;

  const Array matrices = flat_stack(x, plan.type, batch);
  const Array sides =
      request.sides == nullptr ? matrices : flat_stack(*request.sides, plan.type, batch);
  plan.inputs = {strides_of(matrices), strides_of(sides)};
  SmallSolution solution{{}, true};
  for (const engine::Window& window : plan.layout().results) {
    const Array result =
        empty(stacked(batch, window.rows, window.columns), {plan.type, queue, x.usm_kind()});
    plan.results[solution.results.size()] = address_of(result);
    solution.results.push_back(result);
  }
  std::optional<Flag> failed;
  if (can_fail(plan.routine)) {
    plan.failed = failed.emplace(queue).address();
  }
  use_arrays(queue, {&matrices, &sides},
             [&] { engine::engine_for(queue).solve_small(queue, plan); });
  solution.succeeded = !failed || !failed->is_set();
  return solution;
}

Array real_values(const Array& columns) {
  const Array values = squeeze(columns, Dims{-1});
  return is_complex(values.dtype()) ? asarray(real(values), {.order = Order::c}) : values;
}

}  // namespace hetra::linalg
