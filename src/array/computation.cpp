#include "array/computation.hpp"

#include <algorithm>
#include <vector>

#include "engine/engine.hpp"
#include "expr/merging.hpp"
#include "fuse/pending_list.hpp"

namespace hetra {
namespace {

plan::Stream stream_of(const Array& x) {
  return {x.memory().handle().data, x.layout().offset, expr::as_stored(x.dtype())};
}

}  // namespace

void Computation::add_slot(const Array& x, bool is_origin) {
  slots_.emplace_back(&x, is_origin);
  blocks_.push_back(&x.memory().handle());
  if (blocks_.back()->is_ready()) return;
  is_settled_ = false;
  has_pending_ |= blocks_.back()->pending.load(std::memory_order_relaxed) != nullptr;
}

std::size_t Computation::add_stream(const Array& x) {
  add_slot(x, false);
  if (x.shape() == space_.extents()) return space_.add(stream_of(x), x.strides());
  return space_.add(stream_of(x), broadcast_strides(x.shape(), x.strides(), space_.extents()));
}

expr::Value Computation::read(const Array& x) { return graph_.load(x.dtype(), add_stream(x)); }

expr::Value Computation::read(const Operand& operand, DType type) {
  if (operand.array() == nullptr) return graph_.constant(operand.scalar(), type);
  return graph_.cast(read(*operand.array()), type);
}

expr::Value Computation::count(std::int64_t start, const Dims& steps) {
  slots_.push_back({nullptr, false});
  return graph_.position(space_.add({nullptr, start, DType::int64}, steps));
}

void Computation::write(const Array& target, expr::Value value) {
  if (target.size() == 0) return;
  value = graph_.cast(value, target.dtype());
  if (!is_recorded(value, nullptr, target)) write_now({&target, 1}, {&value, 1});
}

void Computation::write_outputs(std::span<const Array> targets, expr::Value first, bool may_defer) {
  if (targets[0].size() == 0) return;
  SmallVector<expr::Value, 8> values;
  for (const Array& target : targets) values.push_back(graph_.cast(first++, target.dtype()));
  if (targets.size() > 1) call_ = static_cast<std::int64_t>(fuse::new_walk());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!may_defer || !is_recorded(values[i], nullptr, targets[i])) {
      return write_now(targets, values);
    }
  }
}

void Computation::write_now(std::span<const Array> targets, std::span<const expr::Value> values) {
  const std::size_t inputs = slots_.size();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    graph_.store(values[i], add_stream(targets[i]));
    runtime::behind_proxy(targets[i].memory()).handle().note_write();
  }
  settle();

  std::vector<Array> snapshots;
  for (std::size_t slot = 0; slot < inputs; ++slot) {
    const auto [input, is_origin] = slots_[slot];
    bool is_clobbered = false;
    for (std::size_t i = 0; i < targets.size() && input != nullptr && !is_origin; ++i) {
      is_clobbered |= runtime::readable(input->memory()).may_overlap(targets[i].memory().impl()) &&
                      plan::may_clobber(space_, inputs + i, slot);
    }
    if (!is_clobbered) continue;
    const Array& copy = snapshots.emplace_back(asarray(*input, {}, Copy::always));
    space_.replace(slot, {copy.memory().impl().data, 0, space_.streams()[slot].type},
                   broadcast_strides(copy.shape(), copy.strides(), space_.extents()));
  }
  run_map(plan::plan_map(std::move(space_), slots_.size() - 1));
}

expr::Argument Computation::table(const Array& x) {
  return {graph_.constant(x.size(), DType::int64), add_origin(x)};
}

std::size_t Computation::add_origin(const Array& x) {
  add_slot(x, true);
  return space_.add(stream_of(x), Dims(space_.rank(), 0));
}

bool Computation::is_deferred() const {
  return defers(queue_, has_pending_ ? kMaxReach : element_count(space_.extents()));
}

bool Computation::is_recorded(expr::Value value, const fuse::AxisReduction* reduction,
                              const Array& target, std::span<const std::int64_t> shifts) {
  has_pending_ |= target.memory().handle().pending.load(std::memory_order_relaxed) != nullptr;
  // With nothing to fuse, and no launch to share, holding back a write would only keep its inputs.
  const bool is_lone_write = !has_pending_ && Tracing::active == nullptr && !is_unstored(target);
  if ((is_lone_write && is_in_process(queue_)) || !is_deferred()) return false;
  SmallVector<fuse::Input, 4> inputs;
  for (const auto& [x, is_origin] : slots_) {
    inputs.emplace_back(x != nullptr ? &runtime::behind_proxy(x->memory()) : nullptr,
                        x != nullptr ? x->dtype() : DType::int64, is_origin);
  }
  const fuse::Output output{runtime::behind_proxy(target.memory()), target.dtype(), target.shape(),
                            target.strides(), target.layout().offset};
  fuse::PendingList& list = fuse::PendingList::of(queue_);
  Tracing* const tracing = Tracing::active;
  if (tracing != nullptr) tracing->note_use(queue_);
  return list.record(queue_, {space_, graph_, inputs, value, reduction, output, tracing != nullptr,
                              shifts, call_});
}

void Computation::settle() {
  if (is_settled_ && Tracing::active == nullptr) return;
  runtime::Block** block = blocks_.data();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].array == nullptr) continue;
    *block = &runtime::readable(slots_[slot].array->memory());
    space_.rebase(slot, (*block++)->data);
  }
}

expr::Value Computation::gather(const Array& x, expr::Value offset) {
  const Reach ends = reach(x.shape(), x.strides());
  const expr::Value held =
      graph_.apply(Op::minimum, graph_.apply(Op::maximum, offset, ends.low), ends.high);
  return graph_.gather(x.dtype(), add_origin(x), held);
}

expr::Value Computation::gather_within(const Array& x, expr::Value offset) {
  // A generated kernel also computes some elements beyond the shape.
  return is_in_process(queue_) ? graph_.gather(x.dtype(), add_origin(x), offset)
                               : gather(x, offset);
}

expr::Value Computation::search(const Array& sorted, Op op, expr::Value value) {
  return graph_.search(op, graph_.cast(value, sorted.dtype()), add_origin(sorted), sorted.size());
}

void Computation::scatter(const Array& target, expr::Value offset, expr::Value value,
                          bool in_order) {
  if (element_count(space_.extents()) == 0) return;
  const std::size_t output = add_origin(target);
  graph_.scatter(graph_.cast(value, target.dtype()), output, offset);
  runtime::behind_proxy(target.memory()).handle().note_write();
  settle();
  run_map(in_order ? plan::plan_in_order(space_) : plan::plan_map(space_, output));
}

void Computation::scatter_reduce(Op op, const Array& target, expr::Value offset,
                                 expr::Value value) {
  if (element_count(space_.extents()) == 0) return;
  settle();
  blocks_.push_back(&target.memory().impl());

  // The bins are all the memory that `target` spans. Any gaps in that belong to others.
  const DType type = target.dtype();
  const Reach ends = reach(target.shape(), target.strides());
  const bool has_gaps = !is_dense(target, axes_like(target, Order::keep));
  const engine::Binning binning{
      .op = op,
      .bin = ends.low != 0 ? graph_.apply(Op::subtract, offset, ends.low) : offset,
      .value = graph_.cast(value, type),
      .bins = address_of(target) + ends.low * size_of(type),
      .bin_count = ends.count(),
      .identity = has_gaps ? std::nullopt : expr::identity_of(op, type)};
  runtime::use_blocks(queue_.impl(), blocks_, [&] {
    engine::engine_for(queue_).scatter_reduce(queue_, graph_, plan::plan_in_order(space_), binning);
  });
}

std::optional<Array> Computation::deferred_roll(const Array& x, const Dims& shifts) {
  // A smaller array is copied sooner than a kernel's boxes are planned.
  const std::int64_t least = Tracing::active != nullptr ? 1 : 1 << 14;
  // Each rolled axis doubles the boxes.
  const bool has_few_boxes = std::ssize(shifts) - std::ranges::count(shifts, 0) <= 3;
  if (!is_in_process(queue_) || x.size() < least || !has_few_boxes) return std::nullopt;
  const expr::Value value = read(x);
  Array result = allocate(x.usm_kind(), x.dtype(), x.shape(), axes_like(x, Order::keep));
  if (!is_unstored(result) || !is_recorded(value, nullptr, result, shifts)) return std::nullopt;
  return result;
}

Array Computation::collect(expr::Value value, UsmKind kind) {
  Array result =
      allocate(kind, graph_.type_of(value), space_.extents(), natural_axes(space_.rank()));
  write(result, value);
  return result;
}

void Computation::run_map(const plan::MapPlan& plan) {
  runtime::use_blocks(queue_.impl(), blocks_,
                      [&] { engine::engine_for(queue_).map(queue_, graph_, plan); });
}

Array Computation::reduce(expr::Reducer reducer, AxisSet axes, UsmKind kind,
                          const Scalar& divisor) {
  const DType type = graph_.nodes().back().type;
  const auto make_plan = [&] {
    return plan::plan_reduce(space_, axes, expr::gives_position(reducer));
  };
  plan::ReducePlan plan = make_plan();

  Dims shape = space_.extents();
  Dims order = plan.result_order;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!axes[axis]) continue;
    shape[axis] = 1;
    order.push_back(static_cast<std::int64_t>(axis));
  }
  Array result = allocate(kind, expr::result_of(reducer, type), shape, order);
  if (plan.results == 0) return result;

  const auto value = static_cast<expr::Value>(graph_.nodes().size() - 1);
  const fuse::AxisReduction reduction{reducer, axes, divisor.to(real_type(type))};
  if (is_recorded(value, &reduction, result)) return result;
  settle();
  if (!is_settled_) plan = make_plan();
  const engine::Reduction output{value, reducer, reduction.divisor, address_of(result)};
  runtime::use_blocks(queue_.impl(), blocks_, [&] {
    engine::engine_for(queue_).reduce(queue_, graph_, plan, {&output, 1});
  });
  return result;
}

}  // namespace hetra
