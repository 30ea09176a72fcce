#include "engine/host/elimination_loops.hpp"

#include "engine/host/targets.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/host/scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/elimination_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

using i64 = std::int64_t;

/// The same element of several matrices. It has two parts if they are complex.
template <class Real, int kParts>
struct Element {
  static constexpr int kBytes = std::max(HWY_MAX_BYTES, 16);
  static constexpr int kLanes = kBytes / sizeof(Real);
  typedef Real Vector __attribute__((vector_size(kBytes)));  // NOLINT(modernize-use-using)

  HWY_INLINE Vector taxicab() const {
    const auto size = [](Vector x) HWY_ATTR { return x > -x ? x : -x; };
    return kParts == 1 ? size(parts[0]) : size(parts[0]) + size(parts[kParts - 1]);
  }

  HWY_INLINE void subtract_product(const Element& a, const Element& b) {
    if constexpr (kParts == 1) {
      parts[0] -= a.parts[0] * b.parts[0];
    } else {
      parts[0] -= a.parts[0] * b.parts[0] - a.parts[1] * b.parts[1];
      parts[1] -= a.parts[0] * b.parts[1] + a.parts[1] * b.parts[0];
    }
  }

  Vector parts[kParts];
};

/// Divides by one element. If that is complex it does so by Smith's method.
template <class Real, int kParts>
class Divider {
 public:
  using Vector = Element<Real, kParts>::Vector;

  HWY_INLINE explicit Divider(const Element<Real, kParts>& by) : divisor_(by.parts[0]) {
    if constexpr (kParts == 2) {
      const Vector re = by.parts[0];
      const Vector im = by.parts[1];
      const auto is_flat = (re > -re ? re : -re) >= (im > -im ? im : -im);
      const Vector ratio = (is_flat ? im : re) / (is_flat ? re : im);
      along_ = is_flat ? Vector{} + 1 : ratio;
      across_ = is_flat ? ratio : Vector{} + 1;
      divisor_ = re * along_ + im * across_;
    }
  }

  HWY_INLINE void divide(Element<Real, kParts>& x) const {
    if constexpr (kParts == 1) {
      x.parts[0] /= divisor_;
    } else {
      x = {(x.parts[0] * along_ + x.parts[1] * across_) / divisor_,
           (x.parts[1] * along_ - x.parts[0] * across_) / divisor_};
    }
  }

 private:
  Vector divisor_;
  Vector along_ = {};
  Vector across_ = {};
};

/// A matrix in each lane, in row-major order, with its right-hand sides beside it.
template <class Real, int kParts>
class Systems {
 public:
  using Number = Element<Real, kParts>;
  using Vector = Number::Vector;
  static constexpr int kLanes = Number::kLanes;

  Systems(i64 side, i64 extra)
      : side_(side),
        width_(side + extra),
        at_(reinterpret_cast<Number*>(scratch<Elimination>(side * width_ * sizeof(Number)))) {}

  /// Lanes beyond `count` repeat the last matrix.
  void load(const StridedStack& x, i64 first, i64 count, i64 first_column, i64 columns) const {
    i64 starts[kLanes];
    for (i64 lane = 0; lane < kLanes; ++lane) {
      starts[lane] = (first + std::min(lane, count - 1)) * x.batch_stride * kParts;
    }
    for (i64 i = 0; i < side_; ++i) {
      const Real* from = reinterpret_cast<const Real*>(x.data) + i * x.row_stride * kParts;
      Number* const to = row(i) + first_column;
      const i64 step = x.column_stride * kParts;
      for (i64 j = 0; j < columns; ++j, from += step) {
        for (int part = 0; part < kParts; ++part) {
          to[j].parts[part] = gathered(from + part, starts, std::make_index_sequence<kLanes>());
        }
      }
    }
  }

  void set_identity() const {
    for (i64 i = 0; i < side_; ++i) {
      for (i64 j = side_; j < width_; ++j) row(i)[j] = {Vector{} + Real(j - side_ == i ? 1 : 0)};
    }
  }

  /// Copies `columns` elements of each row, the first of which is `skew` farther along in each.
  void store(Real* output, i64 count, i64 first_column, i64 columns, i64 skew) const {
    const i64 each = side_ * columns * kParts;
    for (i64 i = 0; i < side_; ++i) {
      const Vector* const from = row(i)[first_column + i * skew].parts;
      for (i64 j = 0; j < columns * kParts; ++j, ++output) {
        const Vector vector = from[j];
#pragma GCC unroll 16
        for (int lane = 0; lane < kLanes; ++lane) {
          if (lane < count) output[lane * each] = vector[lane];
        }
      }
    }
  }

  /// With partial pivoting. Gives the signs of the permutations, or zero where a pivot is zero.
  Vector eliminate() const {
    Vector signs = Vector{} + 1;
    for (i64 k = 0; k < side_; ++k) {
      const Vector here = Vector{} + static_cast<Real>(k);
      Vector most = row(k)[k].taxicab();
      Vector best = here;
      for (i64 i = k + 1; i < side_; ++i) {
        const Vector size = row(i)[k].taxicab();
        best = size > most ? Vector{} + static_cast<Real>(i) : best;
        most = size > most ? size : most;
      }
      signs = most == 0 ? Vector{} : best == here ? signs : -signs;
      if (is_any(best != here)) exchange(k, best);
      Number pivot = row(k)[k];
      pivot.parts[0] = most == 0 ? Vector{} + 1 : pivot.parts[0];
      const Divider<Real, kParts> divider(pivot);
      for (i64 i = k + 1; i < side_; ++i) {
        Number factor = row(i)[k];
        divider.divide(factor);
        subtract_multiple(row(i), row(k), factor, k + 1, width_);
      }
    }
    return signs;
  }

  void substitute_back() const {
    for (i64 k = side_ - 1; k >= 0; --k) {
      const Divider<Real, kParts> divider(row(k)[k]);
      for (i64 j = side_; j < width_; ++j) divider.divide(row(k)[j]);
      for (i64 i = 0; i < k; ++i) subtract_multiple(row(i), row(k), row(i)[k], side_, width_);
    }
  }

  void negate_first_where_negative(Vector signs) const {
    for (Vector& part : at_->parts) part = signs < 0 ? -part : part;
  }

  /// Gives whether all are positive definite. Each column's conjugate waits in the row that mirrors
  /// it.
  bool factorize() const {
    bool is_definite = true;
    for (i64 k = 0; k < side_; ++k) {
      Vector root = row(k)[k].parts[0];
      is_definite &= !is_any(root <= 0);
      for (int lane = 0; lane < kLanes; ++lane) root[lane] = std::sqrt(root[lane]);
      row(k)[k] = {root};
      for (i64 i = k + 1; i < side_; ++i) {
        Number factor = row(i)[k];
        for (Vector& part : factor.parts) part /= root;
        row(i)[k] = row(k)[i] = factor;
        if constexpr (kParts == 2) row(k)[i].parts[1] = -factor.parts[1];
        subtract_multiple(row(i), row(k), factor, k + 1, i + 1);
      }
      for (i64 j = k + 1; j < side_; ++j) row(k)[j] = {};
    }
    return is_definite;
  }

  template <class Mask>
  static HWY_INLINE bool is_any(Mask mask) {
    std::uint64_t words[sizeof mask / 8];
    std::memcpy(words, &mask, sizeof mask);
    std::uint64_t all = 0;
    for (const std::uint64_t word : words) all |= word;
    return all != 0;
  }

 private:
  HWY_INLINE Number* row(i64 i) const { return at_ + i * width_; }

  template <std::size_t... kLane>
  static HWY_INLINE Vector gathered(const Real* from, const i64* starts,
                                    std::index_sequence<kLane...>) {
    return Vector{from[starts[kLane]]...};
  }

  static HWY_INLINE void subtract_multiple(Number* y, const Number* x, Number factor, i64 begin,
                                           i64 end) {
    for (i64 j = begin; j < end; ++j) y[j].subtract_product(factor, x[j]);
  }

  /// Exchanges row `k`, from the diagonal on, with each lane's row `best`.
  HWY_INLINE void exchange(i64 k, Vector best) const {
    const i64 count = (width_ - k) * kParts;
    Vector* const top = row(k)[k].parts;
    const auto exchange_with = [&](i64 i) HWY_ATTR {
      const auto is_chosen = best == static_cast<Real>(i);
      Vector* const other = row(i)[k].parts;
      for (i64 j = 0; j < count; ++j) {
        const Vector kept = top[j];
        top[j] = is_chosen ? other[j] : kept;
        other[j] = is_chosen ? kept : other[j];
      }
      best = is_chosen ? Vector{} + static_cast<Real>(k) : best;
    };
    // Visit every row that is left, or the row of every lane, whichever are fewer.
    if (side_ - k - 1 <= kLanes) {
      for (i64 i = k + 1; i < side_; ++i) exchange_with(i);
    } else {
      for (int lane = 0; lane < kLanes; ++lane) exchange_with(static_cast<i64>(best[lane]));
    }
  }

  const i64 side_;
  const i64 width_;
  Number* const at_;
};

template <class Real, int kParts>
[[gnu::flatten]] bool eliminate_each(const SmallSolvePlan& given, i64 begin, i64 end,
                                     std::byte* bytes) {
  using enum SmallRoutine;
  const SmallSolvePlan plan = given;  // No store can change a copy.
  const Systems<Real, kParts> systems(plan.rows, plan.extra);
  const i64 columns = plan.routine == cholesky ? plan.rows : std::max<i64>(plan.extra, 1);
  bool succeeded = true;
  for (i64 first = begin; first < end; first += systems.kLanes) {
    const i64 count = std::min<i64>(systems.kLanes, end - first);
    systems.load(plan.inputs[0], first, count, 0, plan.rows);
    if (plan.routine == solve) systems.load(plan.inputs[1], first, count, plan.rows, plan.extra);
    if (plan.routine == invert) systems.set_identity();
    if (plan.routine == cholesky) {
      succeeded &= systems.factorize();
    } else if (const auto signs = systems.eliminate(); plan.routine == det) {
      systems.negate_first_where_negative(signs);
    } else {
      succeeded &= !systems.is_any(signs == 0);
      systems.substitute_back();
    }
    systems.store(reinterpret_cast<Real*>(bytes) + (first - begin) * plan.rows * columns * kParts,
                  count, plan.extra == 0 ? 0 : plan.rows, columns, plan.routine == det ? 1 : 0);
  }
  return succeeded;
}

}  // namespace

void list_elimination_loops(PerType<Elimination>& loops) {
  loops[index_of(DType::float32)] = eliminate_each<float, 1>;
  loops[index_of(DType::float64)] = eliminate_each<double, 1>;
  loops[index_of(DType::complex64)] = eliminate_each<float, 2>;
  loops[index_of(DType::complex128)] = eliminate_each<double, 2>;
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(PerType<Elimination>, elimination_loops, list_elimination_loops)

}  // namespace hetra::engine::host
#endif
