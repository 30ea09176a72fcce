#include "engine/host/fft_loops.hpp"

#include <algorithm>
#include <array>

#include "base/arithmetic.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/targets.hpp"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/fft_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::fft::HWY_NAMESPACE {
namespace {

using i64 = std::int64_t;

#if HWY_TARGET == HWY_SCALAR
template <class Address>
HWY_INLINE Points gather(const Address& of) {
  return {spread(of(0)[0]), spread(of(0)[1])};
}

template <class T>
HWY_INLINE void scatter(Points points, T* const* starts, i64 offset) {
  starts[0][offset] = static_cast<T>(hn::GetLane(points.re));
  starts[0][offset + 1] = static_cast<T>(hn::GetLane(points.im));
}
#else
/// The complex numbers of every other lane, from `lane` on.
template <class D, class Address>
HWY_INLINE hn::Vec<D> load_pairs(D d, const Address& of, i64 lane) {
  if constexpr (hn::MaxLanes(D()) > 2) {
    const hn::Half<D> half;
    return hn::Combine(d, load_pairs(half, of, lane + hn::MaxLanes(half)),
                       load_pairs(half, of, lane));
  } else if constexpr (sizeof(*of(0)) == sizeof(float)) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), of(lane)));
  } else {
    return hn::LoadU(d, of(lane));
  }
}

template <class D, class T>
HWY_INLINE void store_pairs(D d, hn::Vec<D> pairs, T* const* starts, i64 offset) {
  if constexpr (hn::MaxLanes(D()) > 2) {
    const hn::Half<D> half;
    store_pairs(half, hn::LowerHalf(half, pairs), starts, offset);
    store_pairs(half, hn::UpperHalf(half, pairs), starts + hn::MaxLanes(half), offset);
  } else {
    hn::StoreU(pairs, d, *starts + offset);
  }
}

/// `of(lane)` is the address of that lane's complex number.
template <class Address>
HWY_INLINE Points gather(const Address& of) {
  Vector even = load_pairs(Tag(), of, 0);
  Vector odd = load_pairs(Tag(), of, 1);
  return {hn::InterleaveLower(Tag(), even, odd), hn::InterleaveUpper(Tag(), even, odd)};
}

template <class T>
HWY_INLINE void scatter(Points points, T* const* starts, i64 offset) {
  const hn::Rebind<T, Tag> d;
  Vector even = hn::InterleaveLower(Tag(), points.re, points.im);
  Vector odd = hn::InterleaveUpper(Tag(), points.re, points.im);
  if constexpr (sizeof(T) == sizeof(float)) {
    store_pairs(d, hn::DemoteTo(d, even), starts, offset);
    store_pairs(d, hn::DemoteTo(d, odd), starts + 1, offset);
  } else {
    store_pairs(d, even, starts, offset);
    store_pairs(d, odd, starts + 1, offset);
  }
}
#endif

/// A backward transform is a forward one with the two parts exchanged before and after.
HWY_INLINE Points exchanged(Points z, bool is_backward) {
  return {is_backward ? z.im : z.re, is_backward ? z.re : z.im};
}

/// Adjacent columns share their cache lines, so several vectors of them are moved together.
constexpr i64 kMostLines = 32;
/// The buffer's size for columns, and for rows.
constexpr i64 kColumnBytes = 1100 << 10;
constexpr i64 kRowBytes = 16 << 10;
/// Columns are prefetched so many points ahead, and rows at least so many numbers.
constexpr i64 kAhead = 4;
constexpr i64 kLeastAhead = 256;

/// Some lines of a pass, in groups that fill a vector. The last line fills up the last group.
class Block {
 public:
  Block(const Pass& pass, Points* buffer, i64 begin, i64 end)
      : pass_(pass),
        length_(pass.stages.length),
        is_backward_(pass.kind == FftKind::backward || pass.kind == FftKind::to_real),
        is_packed_(!pass.stages.real_roots.empty()),
        buffer_(buffer),
        begin_(begin),
        count_(end - begin),
        groups_(ceil_div(count_, kLanes)) {}

  void run() const {
    const i64 half = is_packed_ ? length_ + 1 : length_ / 2 + 1;
    const i64 taken = pass_.kind == FftKind::to_real ? half : length_;
    pass_.source.is_single ? load<float>(taken) : load<double>(taken);
    const std::vector<Stage>& stages = pass_.stages.stages;
    for (i64 group = 0; group < groups_; ++group) {
      Points* const points = points_of(group);
      if (pass_.kind == FftKind::to_real) {
        is_packed_ ? pack_spectrum(points) : mirror_spectrum(points);
      }
      run_stages(stages.data(), stages.data() + stages.size(), points, length_);
      if (pass_.kind == FftKind::from_real && is_packed_) unpack_spectrum(points);
      if (pass_.twist != nullptr) twist(points, group);
    }
    const i64 given = pass_.kind == FftKind::from_real ? half : length_;
    pass_.target.is_single ? store<float>(given) : store<double>(given);
  }

 private:
  Points* points_of(i64 group) const { return buffer_ + group * (length_ + 1); }
  i64 line_in(i64 lane) const { return begin_ + std::min(lane, count_ - 1); }

  /// Calls `move(starts, points, k, offset)` for each point `k` of each group, in memory's order.
  template <class T, class Move>
  HWY_INLINE void for_each_point(const Lines& lines, i64 count, const Move& move) const {
    T* starts[kMostLines];
    for (i64 lane = 0; lane < groups_ * kLanes; ++lane) {
      starts[lane] = reinterpret_cast<T*>(lines.start(line_in(lane)));
    }
    const i64 stride = lines.stride;
    const i64 groups = groups_;
    const i64 pitch = length_ + 1;
    Points* const buffer = buffer_;
    if (lines.columns == 1) {
      for (i64 group = 0; group < groups; ++group) {
        T* own[kLanes];
        for (i64 lane = 0; lane < kLanes; ++lane) own[lane] = starts[group * kLanes + lane];
        // The CPU's own prefetcher loses track of several short rows.
        const T* next =
            own[0] + (kLeastAhead / (kLanes * count * stride) + 1) * kLanes * lines.row_stride;
        for (i64 k = 0; k < count; ++k, next += kLanes * stride) {
          for (i64 lane = 0; lane < kLanes; lane += 4) hwy::Prefetch(next + lane * stride);
          move(own, buffer + group * pitch, k, k * stride);
        }
      }
      return;
    }
    for (i64 k = 0; k < count; ++k) {
      const i64 ahead = std::min(k + kAhead, count - 1) * stride;
      for (i64 group = 0; group < groups; ++group) {
        for (i64 lane = 0; lane < kLanes; lane += 4) {
          hwy::Prefetch(starts[group * kLanes + lane] + ahead);
        }
        move(starts + group * kLanes, buffer + group * pitch, k, k * stride);
      }
    }
  }

  template <class T>
  HWY_NOINLINE void load(i64 count) const {
    const std::uint32_t* const slots = pass_.stages.slots.data();
    const i64 imag = pass_.source.imag;
    const bool is_backward = is_backward_;
    if (imag == 1) {
      return for_each_point<T>(
          pass_.source, count, [=](T* const* starts, Points* points, i64 k, i64 offset) HWY_ATTR {
            put(points[slots[k]],
                exchanged(gather([&](i64 lane) { return starts[lane] + offset; }), is_backward));
          });
    }
    for_each_point<T>(
        pass_.source, count, [=](T* const* starts, Points* points, i64 k, i64 offset) HWY_ATTR {
          auto* const parts = reinterpret_cast<double*>(points + slots[k]);
          for (i64 lane = 0; lane < kLanes; ++lane) {
            parts[(is_backward ? kLanes : 0) + lane] = starts[lane][offset];
            parts[(is_backward ? 0 : kLanes) + lane] = imag != 0 ? starts[lane][offset + imag] : 0;
          }
        });
  }

  template <class T>
  HWY_NOINLINE void store(i64 count) const {
    const i64 imag = pass_.target.imag;
    const double scale = pass_.scale;
    const bool is_backward = is_backward_;
    if (imag == 1) {
      return for_each_point<T>(
          pass_.target, count, [=](T* const* starts, Points* points, i64 k, i64 offset) HWY_ATTR {
            scatter(exchanged(get(points[k]), is_backward) * spread(scale), starts, offset);
          });
    }
    for_each_point<T>(
        pass_.target, count, [=](T* const* starts, Points* points, i64 k, i64 offset) HWY_ATTR {
          const auto* const parts = reinterpret_cast<const double*>(points + k);
          for (i64 lane = 0; lane < kLanes; ++lane) {
            // Where there is no imaginary part, the real one overwrites it.
            starts[lane][offset + imag] =
                static_cast<T>(parts[(is_backward ? 0 : kLanes) + lane] * scale);
            starts[lane][offset] = static_cast<T>(parts[(is_backward ? kLanes : 0) + lane] * scale);
          }
        });
  }

  /// Terms `k` and `length - k` of a real spectrum and of its packed form follow from each other.
  /// The way back is the same, with `low` and `high` exchanged.
  static HWY_INLINE void untangle(Points& low, Points& high, Point root, double factor) {
    Points sum{hn::Add(low.re, high.re), hn::Sub(low.im, high.im)};
    Points turned = Points{hn::Sub(low.re, high.re), hn::Add(low.im, high.im)} * spread(root);
    put(high, Points{hn::Sub(sum.re, turned.im), hn::Sub(hn::Sub(spread(0), sum.im), turned.re)} *
                  spread(factor));
    put(low, minus_i(sum, turned) * spread(factor));
  }

  void unpack_spectrum(Points* points) const {
    put(points[length_], {hn::Sub(points[0].re, points[0].im), spread(0)});
    put(points[0], {hn::Add(points[0].re, points[0].im), spread(0)});
    const Point* const roots = pass_.stages.real_roots.data();
    for (i64 k = 1, mirrored = length_ - 1; k <= mirrored; ++k, --mirrored) {
      untangle(points[k], points[mirrored], roots[k], 0.5);
    }
  }

  void pack_spectrum(Points* points) const {
    const std::uint32_t* const slots = pass_.stages.slots.data();
    put(points[0],
        {hn::Sub(points[0].im, points[length_].im), hn::Add(points[0].im, points[length_].im)});
    const Point* const roots = pass_.stages.real_roots.data();
    for (i64 k = 1, mirrored = length_ - 1; k <= mirrored; ++k, --mirrored) {
      Points low = exchanged(get(points[slots[k]]), true);
      Points high = exchanged(get(points[slots[mirrored]]), true);
      untangle(high, low, roots[k], 1);
      put(points[slots[mirrored]], exchanged(high, true));
      put(points[slots[k]], exchanged(low, true));
    }
  }

  void mirror_spectrum(Points* points) const {
    const std::uint32_t* const slots = pass_.stages.slots.data();
    points[0].re = spread(0);
    for (i64 k = 1; 2 * k < length_; ++k) {
      put(points[slots[length_ - k]], {hn::Neg(points[slots[k]].re), points[slots[k]].im});
    }
  }

  void twist(Points* points, i64 group) const {
    const Point* const coarse = pass_.twist->coarse.data();
    const Point* const fine = pass_.twist->fine.data();
    const int shift = pass_.twist->shift;
    const i64 mask = pass_.twist->mask();
    i64 lines[kLanes];
    for (i64 lane = 0; lane < kLanes; ++lane) lines[lane] = line_in(group * kLanes + lane);
    for (i64 k = 1, end = length_; k < end; ++k) {
      Points near = gather([&](i64 lane) { return &coarse[k * lines[lane] >> shift].re; });
      Points step = gather([&](i64 lane) { return &fine[k * lines[lane] & mask].re; });
      put(points[k], get(points[k]) * (near + near * step));
    }
  }

  const Pass& pass_;
  const i64 length_;
  const bool is_backward_;
  const bool is_packed_;
  Points* const buffer_;
  const i64 begin_;
  const i64 count_;
  const i64 groups_;
};

void run(const Pass& pass, i64 begin, i64 end) {
  const i64 group_bytes = (pass.stages.length + 1) * i64{sizeof(Points)};
  const bool has_columns = pass.source.columns > 1 || pass.target.columns > 1;
  const i64 room = has_columns ? kColumnBytes : kRowBytes;
  const i64 groups = std::clamp<i64>(room / group_bytes, 1, kMostLines / kLanes);
  auto* const buffer = reinterpret_cast<Points*>(scratch<Pass>(groups * group_bytes));
  for (; begin < end; begin += groups * kLanes) {
    Block(pass, buffer, begin, std::min(end, begin + groups * kLanes)).run();
  }
}

}  // namespace

void list_loops(Loops& loops) { loops.run = run; }

}  // namespace hetra::engine::host::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host::fft {

HETRA_DISPATCHED_TABLE(Loops, loops, list_loops)

}  // namespace hetra::engine::host::fft
#endif
