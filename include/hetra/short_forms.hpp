#pragma once

// Shorter ways to call the array functions. Each forwards to the full form in its chapter's header.
//
// A `detail::Option` is a DType, a Device or Queue, a UsmKind or an Order, and sets that field of
// ArrayOptions. A `detail::Integers` is one integer, several in braces, or a range of them.
//
// They are templates so that, where both would serve, as for an argument `{}`, the compiler takes
// the full form.

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/detail/arguments.hpp"
#include "hetra/fft.hpp"
#include "hetra/files.hpp"
#include "hetra/indexing.hpp"
#include "hetra/linalg.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/products.hpp"
#include "hetra/reductions.hpp"
#include "hetra/sorting.hpp"
#include "hetra/statistics.hpp"
#include "hetra/windows.hpp"

namespace hetra {

/// A new array with a copy of the program's numbers: `asarray(vector)`, `asarray(2.5F)`. Throws
/// `Errc::value` for a pointer, which needs a shape.
inline Array asarray(const HostData& numbers, const ArrayOptions& options = {}) {
  return numbers.to_array(std::nullopt, options);
}
/// A new array with the numbers of a braced list: `asarray({{1, 2}, {3, 4}})`.
inline Array asarray(std::initializer_list<NestedList> list, const ArrayOptions& options = {}) {
  return HostData(list).to_array(std::nullopt, options);
}

#define HETRA_UNWRAP(...) __VA_ARGS__

// In place of ArrayOptions, any of a DType, a Device or Queue, a UsmKind and an Order.
#define HETRA_LOOSE_OPTIONS(name, parameters, arguments)                            \
  /** The short form whose options stand loose, as in `zeros({3}, DType::int8)`. */ \
  template <detail::Option First, detail::Option... More>                           \
  Array name(HETRA_UNWRAP parameters, const First& option, const More&... more) {   \
    return name(HETRA_UNWRAP arguments, detail::options_of(option, more...));       \
  }
// Other `parameters` for a function that ends in ArrayOptions, with the options either way.
#define HETRA_CREATION(name, parameters, arguments)                           \
  /** The short form with more defaults, or with any integers for a shape. */ \
  template <class = void>                                                     \
  Array name(HETRA_UNWRAP parameters, const ArrayOptions& options = {}) {     \
    return name(HETRA_UNWRAP arguments, options);                             \
  }                                                                           \
  HETRA_LOOSE_OPTIONS(name, parameters, arguments)

/// A new array of this shape with a copy of the program's numbers, which are in C order:
/// `asarray(pointer, {2, 3})`. Throws `Errc::value` if a list or range has another size.
template <class = void>
Array asarray(const HostData& numbers, const detail::Integers& shape,
              const ArrayOptions& options = {}) {
  return numbers.to_array(shape.dims(), options);
}

HETRA_LOOSE_OPTIONS(asarray, (const Array& x), (x))
HETRA_LOOSE_OPTIONS(asarray, (const HostData& numbers), (numbers))
HETRA_LOOSE_OPTIONS(asarray, (std::initializer_list<NestedList> list), (list))
HETRA_LOOSE_OPTIONS(asarray, (const HostData& numbers, const detail::Integers& shape),
                    (numbers, shape))
HETRA_LOOSE_OPTIONS(astype, (const Array& x), (x))
HETRA_LOOSE_OPTIONS(empty_like, (const Array& x), (x))
HETRA_LOOSE_OPTIONS(zeros_like, (const Array& x), (x))
HETRA_LOOSE_OPTIONS(ones_like, (const Array& x), (x))
HETRA_LOOSE_OPTIONS(full_like, (const Array& x, const Operand& value), (x, value))
HETRA_LOOSE_OPTIONS(load, (const std::filesystem::path& path), (path))
HETRA_LOOSE_OPTIONS(load, (std::istream & stream), (stream))
HETRA_CREATION(empty, (const detail::Integers& shape), (shape.dims()))
HETRA_CREATION(zeros, (const detail::Integers& shape), (shape.dims()))
HETRA_CREATION(ones, (const detail::Integers& shape), (shape.dims()))
HETRA_CREATION(full, (const detail::Integers& shape, const Operand& value), (shape.dims(), value))
HETRA_CREATION(arange, (const Scalar& stop), (Scalar(0), stop, Scalar(1)))
HETRA_CREATION(arange, (const Scalar& start, const Scalar& stop), (start, stop, Scalar(1)))
HETRA_LOOSE_OPTIONS(arange, (const Scalar& start, const Scalar& stop, const Scalar& step),
                    (start, stop, step))
HETRA_CREATION(linspace, (const Scalar& start, const Scalar& stop, std::int64_t count),
               (start, stop, count, true))
HETRA_LOOSE_OPTIONS(linspace,
                    (const Scalar& start, const Scalar& stop, std::int64_t count, bool endpoint),
                    (start, stop, count, endpoint))
HETRA_CREATION(eye, (std::int64_t side), (side, side, 0))
HETRA_CREATION(eye, (std::int64_t rows, std::int64_t columns), (rows, columns, 0))
HETRA_LOOSE_OPTIONS(eye, (std::int64_t rows, std::int64_t columns, std::int64_t k),
                    (rows, columns, k))

/// `x` converted to `dtype`. Throws `Errc::type` if `casting` forbids that.
template <std::same_as<DType> Type>
Array astype(const Array& x, Type dtype, Casting casting, Copy copy = Copy::always) {
  return astype(x, ArrayOptions{.dtype = dtype}, casting, copy);
}

/// The type to which some arrays, data types and numbers promote: `result_type(x, DType::int8)`.
template <class... Operands>
  requires(sizeof...(Operands) > 0 &&
           ((std::same_as<Operands, DType> || std::convertible_to<Operands, Operand>) && ...))
DType result_type(const Operands&... operands) {
  const auto operand = []<class T>(const T& given) -> Operand {
    if constexpr (std::same_as<T, DType>) {
      return Scalar(0).typed(given);
    } else {
      return given;
    }
  };
  return result_type(std::array{operand(operands)...});
}

#define HETRA_REDUCTION(name)                                                                    \
  /** The short form with the axes in place of the options: `sum(x, 0)`, `sum(x, {0, 1}, true)`. \
      The further parameters of the full form may follow. */                                     \
  template <class... More>                                                                       \
  Array name(const Array& x, const detail::Integers& axes, detail::Flag keepdims = false,        \
             const More&... more) {                                                              \
    return name(x, ReduceOptions{axes.given, keepdims.value}, more...);                          \
  }
HETRA_REDUCTION(all)
HETRA_REDUCTION(any)
HETRA_REDUCTION(argmax)
HETRA_REDUCTION(argmin)
HETRA_REDUCTION(count_nonzero)
HETRA_REDUCTION(logsumexp)
HETRA_REDUCTION(max)
HETRA_REDUCTION(mean)
HETRA_REDUCTION(median)
HETRA_REDUCTION(min)
HETRA_REDUCTION(nanargmax)
HETRA_REDUCTION(nanargmin)
HETRA_REDUCTION(nanmax)
HETRA_REDUCTION(nanmean)
HETRA_REDUCTION(nanmedian)
HETRA_REDUCTION(nanmin)
HETRA_REDUCTION(nanprod)
HETRA_REDUCTION(nanstd)
HETRA_REDUCTION(nansum)
HETRA_REDUCTION(nanvar)
HETRA_REDUCTION(prod)
HETRA_REDUCTION(reduce_hypot)
HETRA_REDUCTION(stddev)
HETRA_REDUCTION(sum)
HETRA_REDUCTION(var)

#define HETRA_SCAN(name)                                                               \
  /** The short form with the axis in place of the options: `cumulative_sum(x, 0)`. */ \
  template <class = void>                                                              \
  Array name(const Array& x, detail::Integer axis, std::optional<DType> dtype = {}) {  \
    return name(x, ScanOptions{axis.value, dtype});                                    \
  }
HETRA_SCAN(cumulative_logsumexp)
HETRA_SCAN(cumulative_max)
HETRA_SCAN(cumulative_min)
HETRA_SCAN(cumulative_prod)
HETRA_SCAN(cumulative_sum)
HETRA_SCAN(nancumprod)
HETRA_SCAN(nancumsum)

#define HETRA_QUANTILE(name, skips_nan)                                                           \
  /** The short form for a braced list of fractions, or for one, which adds no axis. */           \
  template <class = void>                                                                         \
  Array name(const Array& x, const detail::Fractions& fractions,                                  \
             const ReduceOptions& options = {}, QuantileMethod method = QuantileMethod::linear) { \
    return fractions.is_single                                                                    \
               ? detail::one_quantile(x, fractions.values[0], options, method, skips_nan)         \
               : name(x, std::span(fractions.values), options, method);                           \
  }                                                                                               \
  /** The short form with the axes in place of the options: `quantile(x, 0.9, 0)`. */             \
  template <class = void>                                                                         \
  Array name(const Array& x, const detail::Fractions& fractions, const detail::Integers& axes,    \
             detail::Flag keepdims = false) {                                                     \
    return name(x, fractions, ReduceOptions{axes.given, keepdims.value});                         \
  }
HETRA_QUANTILE(quantile, false)
HETRA_QUANTILE(nanquantile, true)

// Other `parameters` for a function, which its own last ones may follow.
#define HETRA_FORWARD(name, parameters, arguments)                           \
  /** The short form that takes a braced list, or one integer for a list. */ \
  template <class... More>                                                   \
  auto name(HETRA_UNWRAP parameters, const More&... more) {                  \
    return name(HETRA_UNWRAP arguments, more...);                            \
  }
// For a function whose last parameter but `more` is an optional list of axes.
#define HETRA_OPTIONAL_AXES(name)                                                      \
  HETRA_FORWARD(name, (const Array& x, detail::Integer axis), (x, OptionalDims{axis})) \
  HETRA_FORWARD(name, (const Array& x, std::initializer_list<detail::Integer> axes),   \
                (x, OptionalDims(axes)))

HETRA_FORWARD(broadcast_arrays, (std::initializer_list<Array> arrays), (std::span(arrays)))
HETRA_FORWARD(broadcast_shapes, (std::initializer_list<Dims> shapes), (std::span(shapes)))
HETRA_FORWARD(concat, (std::initializer_list<Array> arrays), (std::span(arrays)))
HETRA_FORWARD(meshgrid, (std::initializer_list<Array> vectors), (std::span(vectors)))
HETRA_FORWARD(stack, (std::initializer_list<Array> arrays), (std::span(arrays)))
HETRA_FORWARD(einsum, (std::string_view subscripts, std::initializer_list<Array> operands),
              (subscripts, std::span(operands)))
HETRA_FORWARD(broadcast_to, (const Array& x, const detail::Integers& shape), (x, shape.dims()))
HETRA_FORWARD(expand_dims, (const Array& x, const detail::Integers& axes), (x, axes.dims()))
HETRA_FORWARD(permute_dims, (const Array& x, const detail::Integers& axes), (x, axes.dims()))
HETRA_FORWARD(reshape, (const Array& x, const detail::Integers& shape), (x, shape.dims()))
HETRA_FORWARD(tile, (const Array& x, const detail::Integers& repetitions), (x, repetitions.dims()))
HETRA_FORWARD(moveaxis, (const Array& x, detail::Integer source, detail::Integer destination),
              (x, Dims{source.value}, Dims{destination.value}))
HETRA_FORWARD(roll,
              (const Array& x, const Dims& shifts, std::initializer_list<detail::Integer> axes),
              (x, shifts, OptionalDims(axes)))
HETRA_FORWARD(partition, (const Array& x, std::initializer_list<std::int64_t> places),
              (x, std::span(places)))
HETRA_FORWARD(argpartition, (const Array& x, std::initializer_list<std::int64_t> places),
              (x, std::span(places)))
HETRA_FORWARD(partition, (const Array& x, detail::Integer place), (x, std::span(&place.value, 1)))
HETRA_FORWARD(argpartition, (const Array& x, detail::Integer place),
              (x, std::span(&place.value, 1)))
HETRA_OPTIONAL_AXES(flip)
HETRA_OPTIONAL_AXES(squeeze)

/// The short form for one shift, or one axis: `roll(x, 1)`, `roll(x, 1, 0)`.
template <class = void>
Array roll(const Array& x, const detail::Integers& shifts, const detail::Integers& axes = {}) {
  return roll(x, shifts.dims(), axes.given);
}

/// `x[indices] = value` for a braced list of indices: `assign_at(x, {0, &mask}, 1)`.
template <class = void>
void assign_at(const Array& x, std::initializer_list<Index> indices, const Operand& value) {
  assign_at(x, std::span(indices), value);
}

/// Scatter-reduce along the first axis: `reduce_at(Op::add, totals, labels, values)`.
template <std::derived_from<Array> Indices>
void reduce_at(Op op, const Array& x, const Indices& indices, const Operand& value) {
  reduce_at(op, x, {Index(&indices)}, value);
}

/// The short form whose `widths` are one number, a pair for before and after, or such a pair for
/// each axis: `pad(x, 1)`, `pad(x, {{0, 0}, {2, 1}}, PadMode::edge)`. `value` fills the margins in
/// `PadMode::constant`.
template <class = void>
Array pad(const Array& x, const detail::Widths& widths, PadMode mode = PadMode::constant,
          const Scalar& value = false) {
  std::vector<Margin> margins;
  for (std::size_t round = widths.pairs.size() == 1 ? x.ndim() : 1; round != 0; --round) {
    for (const auto& [before, after] : widths.pairs) {
      margins.insert(margins.end(), {{before, value}, {after, value}});
    }
  }
  return pad(x, std::span<const Margin>(margins), mode);
}

/// The short form that takes one integer for a list, and slides along all axes unless told which.
template <class = void>
Array sliding_window_view(const Array& x, const detail::Integers& lengths,
                          const detail::Integers& axes = {}) {
  Dims all;
  while (all.size() < x.ndim()) all.push_back(std::ssize(all));
  return sliding_window_view(x, lengths.dims(), axes.given.value_or(all));
}

/// The names that `hetra.tensor.lib.stride_tricks` has in Python.
namespace lib::stride_tricks {
using hetra::sliding_window_view;
}

namespace fft {
HETRA_CREATION(fftfreq, (std::int64_t n), (n, 1.0))
HETRA_CREATION(rfftfreq, (std::int64_t n), (n, 1.0))
HETRA_LOOSE_OPTIONS(fftfreq, (std::int64_t n, double spacing), (n, spacing))
HETRA_LOOSE_OPTIONS(rfftfreq, (std::int64_t n, double spacing), (n, spacing))
HETRA_OPTIONAL_AXES(fftshift)
HETRA_OPTIONAL_AXES(ifftshift)
}  // namespace fft

namespace linalg {
HETRA_OPTIONAL_AXES(vector_norm)
}

#undef HETRA_CREATION
#undef HETRA_FORWARD
#undef HETRA_LOOSE_OPTIONS
#undef HETRA_OPTIONAL_AXES
#undef HETRA_QUANTILE
#undef HETRA_REDUCTION
#undef HETRA_SCAN
#undef HETRA_UNWRAP

}  // namespace hetra
