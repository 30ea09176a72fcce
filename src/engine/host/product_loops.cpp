#include "engine/host/product_loops.hpp"

#include "engine/host/targets.hpp"

#include "engine/plans.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/product_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

template <bool kConjugates = false, class T>
HWY_INLINE T add_product(T sum, T a, T b) {
  if constexpr (kConjugates) a = op_conj<T>(a);
  return op_add<T>(sum, op_multiply<T>(a, b));
}

/// Sums `kLanes` values pairwise.
template <i64 kLanes, class T>
HWY_INLINE T total(const T* sums) {
  if constexpr (kLanes == 1) {
    return sums[0];
  } else {
    T halves[kLanes / 2];
    for (i64 i = 0; i < kLanes / 2; ++i) halves[i] = op_add<T>(sums[i], sums[i + kLanes / 2]);
    return total<kLanes / 2>(halves);
  }
}

/// Each row has `kLanes` running sums, which hide the latency of adding.
template <i64 kRows, i64 kLanes, bool kConjugates, class T>
HWY_INLINE void dot_rows(T* output, const T* vector, const T* matrix, i64 row_stride, i64 length) {
  T sums[kRows][kLanes] = {};
  i64 at = 0;
  for (; at + kLanes <= length; at += kLanes) {
#pragma GCC unroll 8
    for (i64 row = 0; row < kRows; ++row) {
#pragma GCC unroll 1
      for (i64 i = 0; i < kLanes; ++i) {
        sums[row][i] = add_product<kConjugates>(sums[row][i], vector[at + i],
                                                matrix[row * row_stride + at + i]);
      }
    }
  }
  for (i64 row = 0; row < kRows; ++row) {
    T rest = zero<T>();
    for (i64 i = at; i < length; ++i) {
      rest = add_product<kConjugates>(rest, vector[i], matrix[row * row_stride + i]);
    }
    output[row] = op_add<T>(total<kLanes>(sums[row]), rest);
  }
}

template <bool kConjugates, class T>
T strided_dot(const T* a, i64 a_stride, const T* b, i64 b_stride, i64 length) {
  constexpr i64 kSums = 4;
  T sums[kSums] = {};
  for (; length >= kSums; length -= kSums) {
#pragma GCC unroll 4
    for (i64 i = 0; i < kSums; ++i, a += a_stride, b += b_stride) {
      sums[i] = add_product<kConjugates>(sums[i], *a, *b);
    }
  }
  for (i64 i = 0; i < length; ++i) {
    sums[0] = add_product<kConjugates>(sums[0], a[i * a_stride], b[i * b_stride]);
  }
  return total<kSums>(sums);
}

/// Sums the halves of a long one apart, so that its error grows with the logarithm of its length.
template <bool kConjugates, class T>
HWY_NOINLINE T dot(const T* a, i64 a_stride, const T* b, i64 b_stride, i64 length) {
  constexpr i64 kLanes = 128 / sizeof(T);
  constexpr i64 kLongestSum = 128;
  const bool is_contiguous = a_stride == 1 && b_stride == 1;
  if (length > kLongestSum * (is_contiguous ? kLanes : 4)) {
    const i64 half = length / (2 * kLanes) * kLanes;
    const T first = dot<kConjugates>(a, a_stride, b, b_stride, half);
    return op_add<T>(first, dot<kConjugates>(a + half * a_stride, a_stride, b + half * b_stride,
                                             b_stride, length - half));
  }
  if (!is_contiguous) return strided_dot<kConjugates>(a, a_stride, b, b_stride, length);
  T result;
  dot_rows<1, kLanes, kConjugates>(&result, a, b, 0, length);
  return result;
}

template <class T, bool kConjugates>
void dots(void* output, Patch vectors, Patch matrix, i64 rows, i64 length) {
  constexpr i64 kLine = 64 / sizeof(T);
  constexpr i64 kRows = 4;
  // Fewer running sums take less time to add up.
  constexpr i64 kShortRow = 16 * kLine;
  auto* const results = static_cast<T*>(output);
  const auto* const x = static_cast<const T*>(vectors.data);
  const auto* const first = static_cast<const T*>(matrix.data);
  const i64 pitch = matrix.row_stride;
  i64 row = 0;
  if (vectors.stride == 1 && matrix.stride == 1) {
    if (length <= kShortRow) {
      for (; row < rows; ++row) {
        dot_rows<1, kLine / 2, kConjugates>(results + row, x + row * vectors.row_stride,
                                            first + row * pitch, 0, length);
      }
    } else if (!kConjugates && vectors.row_stride == 0 && rows > 1) {
      for (; row + kRows <= rows; row += kRows) {
        dot_rows<kRows, kLine, false>(results + row, x, first + row * pitch, pitch, length);
      }
      for (; row < rows; ++row) {
        dot_rows<1, kLine, false>(results + row, x, first + row * pitch, 0, length);
      }
    }
  }
  for (; row < rows; ++row) {
    results[row] = dot<kConjugates>(x + row * vectors.row_stride, vectors.stride,
                                    first + row * pitch, matrix.stride, length);
  }
}

/// Adds multiples of `kRows` rows to `output`, in one pass over it.
template <i64 kRows, class T>
HWY_INLINE void add_rows(T* output, const T* weights, i64 stride, const T* rows, i64 pitch, i64 n) {
  T factors[kRows];
  for (i64 row = 0; row < kRows; ++row) factors[row] = weights[row * stride];
  HETRA_INDEPENDENT
  for (i64 j = 0; j < n; ++j) {
    T sum = output[j];
#pragma GCC unroll 8
    for (i64 row = 0; row < kRows; ++row) {
      sum = add_product(sum, factors[row], rows[row * pitch + j]);
    }
    output[j] = sum;
  }
}

template <class T>
void combine(Patch output, Patch weights, Patch matrix, i64 m, i64 k, i64 n) {
  // Several rows of the output take turns, so the piece of the matrix must stay in the first cache.
  const i64 piece = m == 1 ? n : 1024 / sizeof(T);
  const auto output_row = [&](i64 i) {
    return static_cast<T*>(output.data) + i * output.row_stride;
  };
  for (i64 i = 0; i < m; ++i) {
    for (i64 j = 0; j < n; ++j) output_row(i)[j] = zero<T>();
  }
  i64 step = 0;
  const auto take = [&]<i64 kRows>() HWY_ATTR {
    for (; step + kRows <= k; step += kRows) {
      for (i64 j = 0; j < n; j += piece) {
        for (i64 i = 0; i < m; ++i) {
          add_rows<kRows>(
              output_row(i) + j,
              static_cast<const T*>(weights.data) + i * weights.row_stride + step * weights.stride,
              weights.stride, static_cast<const T*>(matrix.data) + step * matrix.row_stride + j,
              matrix.row_stride, std::min(piece, n - j));
        }
      }
    }
  };
  take.template operator()<8>();
  take.template operator()<2>();
  take.template operator()<1>();
}

}  // namespace

void list_thin_product_loops(PerType<ThinProductLoops>& loops) {
  for_each_type([&]<class T>() {
    if constexpr (contains(kProductTypes, dtype_of<T>())) {
      loops[index_of(dtype_of<T>())] = {dots<T, false>, dots<T, is_complex(dtype_of<T>())>,
                                        combine<T>};
    }
  });
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(PerType<ThinProductLoops>, thin_product_loops, list_thin_product_loops)

}  // namespace hetra::engine::host
#endif
