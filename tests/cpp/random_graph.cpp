#include "random_graph.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "expr/ops.hpp"

namespace hetra::testing {
namespace {

using expr::Action;
using expr::Value;

std::vector<Element> list_special_values(DType type) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Element> values;
  if (is_complex(type)) {
    const std::vector<Element> parts = special_values(real_type(type));
    for (std::size_t i = 0; i < 2 * parts.size(); ++i) {
      Element& value = values.emplace_back(parts[i / 2]);
      const std::size_t size = size_of(real_type(type));
      std::memcpy(&value.bytes[size], &parts[i * 7 % parts.size()], size);
    }
  } else if (is_inexact(type)) {
    for (const double x : {0.0, 0.5, 1.0, 1.5, 2.5, 1.0 / 3, 77.7, 3e9, 1e19, 3e38, 1e300, 1e-7,
                           1e-41, 1e-310, kInfinity, std::nan("")}) {
      values.push_back(Scalar(x).to(type));
      values.push_back(Scalar(-x).to(type));
    }
  } else {
    const std::uint64_t top = std::uint64_t{1} << (8 * size_of(type) - 1);
    for (const std::uint64_t x : std::initializer_list<std::uint64_t>{
             0, 1, 2, 7, 31, 32, 63, 64, 200, top, top - 1, top / 3, top + 1025, 0x1'0000'0001}) {
      for (const std::uint64_t bits : {x, -x}) {
        std::memcpy(values.emplace_back().bytes.data(), &bits, size_of(type));
      }
    }
  }
  return values;
}

}  // namespace

std::vector<Element> special_values(DType type) {
  if (type == DType::boolean) return {Scalar(false).to(type), Scalar(true).to(type)};
  return list_special_values(type);
}

GuardedBuffer::GuardedBuffer(DType type, std::int64_t count, bool touches_end) : type(type) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  const std::size_t size = count * size_of(type);
  const std::size_t open = round_up(size, page);
  void* const pages = mmap(nullptr, open + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mapping_ = {static_cast<std::byte*>(pages), open + 2 * page};
  mprotect(&mapping_[page], open, PROT_READ | PROT_WRITE);
  bytes = mapping_.subspan(page + (touches_end ? open - size : 0), size);
}

GuardedBuffer::~GuardedBuffer() { munmap(mapping_.data(), mapping_.size()); }

RandomGraph::RandomGraph(std::uint64_t seed, const Options& options)
    : seed_(seed), random_(seed), is_dense_(below(2) == 0) {
  for (std::size_t left = 1 + below(3); left > 0; --left) {
    types_.push_back(static_cast<DType>(below(kDTypes.size())));
  }
  if (below(2) == 0) types_.push_back(below(2) == 0 ? DType::float32 : DType::float64);
  for (std::size_t left = 1 + below(options.operations / 3 + 2); left > 0; --left) {
    sources_.push_back(add_source());
  }
  values_ = sources_;
  for (int i = 0; i < options.operations; ++i) {
    values_.push_back(add_operation(options.has_tile_steps));
  }

  // Summing many values keeps them all alive, which makes the generator spill.
  const DType type = graph.type_of(values_.back());
  Value total = values_.back();
  for (std::size_t left = below(2) * below(values_.size()); left > 0; --left) {
    total = graph.apply(Op::add, type, {total, one_of(values_)});
  }
  for (int i = 1; i < std::max(options.stores, 2); ++i) results.push_back(one_of(values_));
  if (options.stores == 1) results.clear();
  results.push_back(total);
  for (int i = 0; i < options.stores; ++i) add_store(results[i], i + 1 == options.stores);
}

Value RandomGraph::add_source() {
  const DType type = one_of(types_);
  const std::size_t kind = below(layouts_.empty() ? 7 : 10);
  if (kind >= 8) return graph.constant(one_of(special_values(type)), type);
  constexpr std::array<std::int64_t, 10> kStrides{1, 1, 1, 0, -1, 2, 3, 4, 7, -3};
  Layout& layout =
      layouts_.emplace_back(Layout{.type = expr::as_stored(type),
                                   .stride = is_dense_ ? below(4) != 0 : one_of(kStrides),
                                   .gap = static_cast<std::int64_t>(below(4)) - 1});
  const std::size_t slot = layouts_.size() - 1;
  if (kind == 7) {
    layout.type = DType::int64;
    layout.has_memory = false;
    return graph.position(slot);
  }
  const Value value = graph.load(type, slot);
  if (kind != 6) return value;
  layout.reach = 1 + below(3);
  sources_.push_back(value);
  return graph.add({.action = Action::load,
                    .type = layout.type,
                    .slot = static_cast<std::uint16_t>(slot),
                    .shift = layout.reach});
}

/// Most often a recent value, so that chains grow long.
Value RandomGraph::operand() {
  return below(3) == 0
             ? one_of(values_)
             : values_[values_.size() - 1 - below(std::min<std::size_t>(values_.size(), 3))];
}

Value RandomGraph::add_operation(bool has_tile_steps) {
  constexpr std::array kCommon{Op::add, Op::subtract, Op::multiply};
  constexpr std::array kRare{
      Op::divide,      Op::negative,    Op::abs,         Op::minimum,     Op::maximum,
      Op::fmin,        Op::square,      Op::sqrt,        Op::conj,        Op::real,
      Op::floor,       Op::round,       Op::sign,        Op::copysign,    Op::equal,
      Op::not_equal,   Op::less,        Op::less_equal,  Op::isnan,       Op::isfinite,
      Op::logical_and, Op::logical_not, Op::bitwise_xor, Op::beats_least, Op::bitwise_left_shift};
  constexpr std::array kTileSteps{Op::exp, Op::sin, Op::remainder};
  for (;;) {
    const DType type = below(6) == 0 ? DType::boolean : one_of(types_);
    const std::size_t kind = below(12);
    if (kind == 0) return graph.cast(operand(), type);
    if (kind == 1) {
      const Value condition = operand();
      const Value if_true = operand();
      return graph.select(condition, type, if_true, operand());
    }
    const Op op = kind == 2 && has_tile_steps ? one_of(kTileSteps)
                  : kind < 7                  ? one_of(kCommon)
                                              : one_of(kRare);
    if (!expr::contains(expr::info(op).types, expr::computed_as(type))) continue;
    // Where two NaNs meet, either may come out, so the sign of a computed one must not matter.
    const std::array inputs{operand(), op == Op::copysign ? one_of(sources_) : operand()};
    return graph.apply(op, type, std::span(inputs).first(expr::info(op).arity));
  }
}

void RandomGraph::add_store(Value value, bool is_last) {
  Layout layout{.type = expr::as_stored(graph.type_of(value)),
                .stride = is_dense_ || below(2) == 0 ? 1 : static_cast<std::int64_t>(2 + below(4)),
                .gap = static_cast<std::int64_t>(below(2))};
  const Layout first = layouts_[0];
  if (is_last && first.type == layout.type && first.stride > 0 && first.gap >= 0 &&
      first.reach == 0 && below(2) == 0) {
    layout = first;
    layout.same_as = 0;
  }
  layouts_.push_back(layout);
  graph.store(value, layouts_.size() - 1);
}

plan::Space RandomGraph::lay_out(const Dims& extents, bool touches_end,
                                 std::deque<GuardedBuffer>& buffers) const {
  std::minstd_rand random(seed_ + 1);
  plan::Space space(extents);
  for (const Layout& layout : layouts_) {
    Dims strides(extents.size(), 0);
    std::int64_t stride = strides.back() = layout.stride;
    for (std::size_t axis = extents.size() - 1; layout.gap >= 0 && axis > 0; --axis) {
      stride = strides[axis - 1] = std::abs(stride) * extents[axis] + layout.gap;
    }
    if (!layout.has_memory || layout.same_as != SIZE_MAX) {
      space.add(layout.has_memory ? space.streams()[layout.same_as]
                                  : plan::Stream{nullptr, -5, layout.type},
                strides);
      continue;
    }
    const Reach ends = reach(extents, strides);
    const std::int64_t count = ends.count() + layout.reach;
    std::byte* const data = buffers.emplace_back(layout.type, count, touches_end).bytes.data();
    const std::vector<Element> values = special_values(layout.type);
    // Mostly the first few, which are ordinary, so that not every result is NaN.
    const std::size_t ordinary = is_complex(layout.type) ? 20 : 12;
    const std::size_t size = size_of(layout.type);
    for (std::int64_t i = 0; i < count; ++i) {
      const std::size_t draw = random();
      std::memcpy(data + i * size, &values[draw / 8 % (draw % 8 == 0 ? values.size() : ordinary)],
                  size);
    }
    space.add({data, -ends.low, layout.type}, strides);
  }
  return space;
}

}  // namespace hetra::testing
