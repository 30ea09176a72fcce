#include "engine/host/product_loops.hpp"

#include "engine/host/targets.hpp"

#include <cstring>
#include <utility>

#include "engine/host/product_part.hpp"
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

/// Sums `kCount` values pairwise.
template <i64 kCount, class T>
HWY_INLINE T total(const T* sums) {
  if constexpr (kCount == 1) {
    return sums[0];
  } else {
    T halves[kCount / 2];
#pragma GCC unroll 16
    for (i64 i = 0; i < kCount / 2; ++i) {
      if constexpr (requires { sums[i][0]; }) {
        halves[i] = sums[i] + sums[i + kCount / 2];
      } else {
        halves[i] = op_add<T>(sums[i], sums[i + kCount / 2]);
      }
    }
    return total<kCount / 2>(halves);
  }
}

/// The running sums of a dot product, one for each of `kLanes` neighbours, in vector registers.
/// They hide the latency of adding. The four products of complex parts are summed apart.
template <class T, i64 kLanes>
class RunningSums {
 public:
  HWY_INLINE void add(const T* x, const T* y) {
#pragma GCC unroll 8
    for (i64 i = 0; i < kVectors; ++i) {
      const Vector first = load(x + i * kPerVector);
      const Vector second = load(y + i * kPerVector);
      straight_[i] += first * second;
      if constexpr (kIsComplex) {
        crossed_[i] += swapped(first, std::make_index_sequence<2 * kPerVector>()) * second;
      }
    }
  }

  template <bool kConjugates>
  HWY_INLINE T result() const {
    const T same = sum_of(straight_);
    if constexpr (kIsComplex) {
      const T other = sum_of(crossed_);
      return kConjugates ? compose<T>(same.re + same.im, other.im - other.re)
                         : compose<T>(same.re - same.im, other.im + other.re);
    }
    return same;
  }

 private:
  static constexpr bool kIsComplex = is_complex(dtype_of<T>());
  static constexpr i64 kBytes = std::min<i64>(std::max(HWY_MAX_BYTES, 16), kLanes * sizeof(T));
  static constexpr i64 kPerVector = kBytes / sizeof(T);
  static constexpr i64 kVectors = kLanes / kPerVector;
  using Part = PartOf<T>;
  typedef Part Vector __attribute__((vector_size(kBytes)));  // NOLINT(modernize-use-using)

  static HWY_INLINE Vector load(const T* from) {
    Vector vector;
    std::memcpy(&vector, from, kBytes);
    return vector;
  }
  template <std::size_t... kAt>
  static HWY_INLINE Vector swapped(Vector x, std::index_sequence<kAt...>) {
    return __builtin_shufflevector(x, x, (kAt ^ 1)...);
  }
  static HWY_INLINE T sum_of(const Vector* vectors) {
    const Vector vector = total<kVectors>(vectors);
    T lanes[kPerVector];
    std::memcpy(lanes, &vector, kBytes);
    return total<kPerVector>(lanes);
  }

  Vector straight_[kVectors] = {};
  Vector crossed_[kVectors] = {};
};

template <bool kConjugates, class T>
HWY_NOINLINE T strided_dot(const T* a, i64 a_stride, const T* b, i64 b_stride, i64 length) {
  constexpr i64 kSums = 4;
  T sums[kSums] = {};
  for (; length >= kSums; length -= kSums) {
#pragma GCC unroll 4
    for (i64 i = 0; i < kSums; ++i, a += a_stride, b += b_stride) {
      sums[i] = add_product<kConjugates>(sums[i], *a, *b);
    }
  }
  for (i64 i = 0; i < kSums - 1 && i < length; ++i) {
    sums[0] = add_product<kConjugates>(sums[0], a[i * a_stride], b[i * b_stride]);
  }
  return total<kSums>(sums);
}

template <i64 kRows, i64 kLanes, bool kConjugates, class T>
HWY_INLINE void dot_rows(T* output, const T* vector, const T* matrix, i64 row_stride, i64 length) {
  RunningSums<T, kLanes> sums[kRows];
  i64 at = 0;
  for (; at + kLanes <= length; at += kLanes) {
#pragma GCC unroll 4
    for (i64 row = 0; row < kRows; ++row) {
      sums[row].add(vector + at, matrix + row * row_stride + at);
    }
  }
#pragma GCC unroll 4
  for (i64 row = 0; row < kRows; ++row) output[row] = sums[row].template result<kConjugates>();
  for (i64 row = 0; row < kRows && at < length; ++row) {
    const T rest =
        strided_dot<kConjugates>(vector + at, 1, matrix + row * row_stride + at, 1, length - at);
    output[row] = op_add<T>(output[row], rest);
  }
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
  constexpr i64 kRows = is_complex(dtype_of<T>()) ? 2 : 4;
  // Fewer running sums take less time to add up.
  constexpr i64 kShortRow = 8 * kLine;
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
      using Sum = SummedAs<T>;
      loops[index_of(dtype_of<T>())] = {dots<Sum, false>, dots<Sum, is_complex(dtype_of<T>())>,
                                        combine<Sum>};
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
