#pragma once

// The innermost loops, compiled for each instruction set and picked for this CPU on first use. All
// but `Copy` work on contiguous runs, so their number grows with ops times types and no faster.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "expr/ops.hpp"
#include "expr/reducers.hpp"

namespace hetra::engine::host {

template <class T>
using PerType = std::array<T, kDTypes.size()>;

/// By the base-two logarithm of the element size.
template <class T>
using PerSize = std::array<T, 5>;

constexpr std::size_t size_class(DType type) {
  return std::countr_zero(static_cast<std::uint64_t>(size_of(type)));
}

/// Computes `count` elements from up to three runs. The output may be exactly one of the inputs, if
/// their elements are equally wide.
using Loop = void (*)(void* output, const void* a, const void* b, const void* c, std::size_t count);

struct OpLoops {
  /// By op and by the type of the inputs.
  std::array<PerType<Loop>, expr::kOps.size()> apply;
  /// By the type of the result.
  PerType<Loop> compose;
};
const OpLoops& op_loops();

/// A run of elements, or with a step of zero a cache line of copies of one.
struct Run {
  const void* data;
  std::size_t step;
};

/// `outer(inner(a, b), c)`, rounded as two operations, in one pass. A loop that is `alone` ignores
/// `c`.
enum class Inner : std::uint8_t { add, subtract, multiply, divide, squared_difference, count };
enum class Outer : std::uint8_t { alone, add, subtract, subtract_from, multiply, count };
using Chain = void (*)(void* output, Run a, Run b, Run c, std::size_t count);

/// For float32 and float64.
using ChainLoops = std::array<std::array<std::array<Chain, static_cast<std::size_t>(Outer::count)>,
                                         static_cast<std::size_t>(Inner::count)>,
                              2>;
const ChainLoops& chain_loops();

/// A matrix of elements, with strides in elements.
struct Patch {
  void* data;
  std::int64_t row_stride;
  std::int64_t stride;
};
using Copy = void (*)(Patch target, Patch source, std::int64_t rows, std::int64_t columns);

struct MoveLoops {
  /// By source type and target type.
  PerType<PerType<Loop>> cast;
  PerSize<Loop> select;
  PerSize<Copy> copy;
  /// `output[i] = b[a[i]]`.
  PerSize<Loop> gather;
  /// `output[a[i]] = b[i]`, unless that offset is `kNowhere`.
  PerSize<Loop> scatter;
  /// `sort_key` and `sorted_bits`, for 4 and 8 bytes. The first says if it met a negative zero.
  using Recode = bool (*)(void* output, const void* input, std::int64_t count,
                          std::uint64_t infinity, std::uint64_t flipped);
  std::array<Recode, 2> encode;
  std::array<Recode, 2> decode;
  /// Copies past the caches. `fence` must follow before another thread reads the target.
  void (*stream)(void* target, const void* source, std::size_t bytes);
  void (*fence)();
};
const MoveLoops& move_loops();

/// A place in an array of a reducer's states. Each field of the states is an array of its own, so
/// that loops over them vectorise.
struct States {
  std::byte* data;
  /// The states in the whole array.
  std::int64_t capacity;
  std::int64_t first = 0;

  States operator+(std::int64_t count) const { return {data, capacity, first + count}; }
};

/// A reducer for one type. `values` is a matrix in C order, and `position` that of its first
/// element along the reduced direction.
struct ReduceLoop {
  using Gather = void (*)(States states, const void* values, std::int64_t rows,
                          std::int64_t columns, std::int64_t position);

  std::int64_t state_size;
  void (*start)(States states, std::int64_t count);
  /// Sets one state from each row.
  Gather fold;
  /// Merges each value into a state of its own. Positions go up by row.
  Gather accumulate;
  void (*merge)(States states, States others, std::int64_t count);
  void (*finish)(void* results, States states, std::int64_t count, const void* divisor);
  /// Merges each column of values whose rows lie `row_stride` apart into a state of its own.
  void (*accumulate_columns)(States states, const void* values, std::int64_t rows,
                             std::int64_t columns, std::int64_t row_stride, std::int64_t position);
};
using ReduceLoops = std::array<PerType<ReduceLoop>, expr::kReducers.size()>;
const ReduceLoops& reduce_loops();

/// The `fold` of a sum of 64-bit integers, for values that are bools.
const ReduceLoop::Gather& counting_fold();

/// Limits Highway's choice of instruction set to `HETRA_HOST_ISA`. Call it before dispatching.
void apply_isa_setting();

}  // namespace hetra::engine::host

/// Defines `name()`, which gives the table that `fill` makes for this CPU's instruction set.
#define HETRA_DISPATCHED_TABLE(Table, name, fill) \
  HWY_EXPORT(fill);                               \
  const Table& name() {                           \
    static const Table table = [] {               \
      apply_isa_setting();                        \
      Table filled{};                             \
      HWY_DYNAMIC_DISPATCH(fill)(filled);         \
      return filled;                              \
    }();                                          \
    return table;                                 \
  }
