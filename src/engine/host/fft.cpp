// Fourier transforms of any length, from those of `fft_loops.hpp`. The method follows from the
// length and the layout, and never from the number of rows or threads.

#include <algorithm>
#include <bit>
#include <list>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "engine/host/fft_loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/pool.hpp"

namespace hetra::engine::host {
namespace fft {
namespace {

using i64 = std::int64_t;

/// Longer lines are transformed in two passes. Many columns fill all lanes and cache lines, so
/// those keep to one pass for longer.
constexpr i64 kLongestRow = 1 << 12;
constexpr i64 kLongestColumn = 1 << 15;
/// The points that a step in several passes takes at a time, so that they stay in cache.
constexpr i64 kBlockPoints = 1 << 14;
/// Up to this length, each thread may have a line and its workspace to itself.
constexpr i64 kLongestPrivate = 1 << 16;

/// Shares ranges among the queue's threads, or with no queue runs them on this one.
class Workers {
 public:
  explicit Workers(const Queue* queue = nullptr) : queue_(queue) {}

  template <class Body>
  void share(i64 count, i64 item_cost, const Body& body) const {
    if (queue_ == nullptr) return body(0, count);
    for_ranges(*queue_, count, item_cost, body);
  }

  /// Calls `body(line, begin, end)` for ranges that cover the points of each line.
  template <class Body>
  void share_points(i64 lines, i64 points, const Body& body) const {
    for (i64 line = 0; line < lines; ++line) {
      share(points, 64, [&](i64 begin, i64 end) { body(line, begin, end); });
    }
  }

  void run(const Pass& pass, i64 lines) const {
    const i64 length = pass.stages.length;
    const i64 together = pass.source.columns > 1 ? 2 * kLinesTogether : kLinesTogether;
    share(ceil_div(lines, together),
          together * length * 4 * (4 + std::bit_width<std::uint64_t>(length)),
          [&](i64 begin, i64 end) {
            loops().run(pass, begin * together, std::min(end * together, lines));
          });
  }

  /// Room for some points, which lasts as long as `owner`, or until `Purpose` asks again.
  template <class Purpose>
  Point* workspace(i64 points, std::optional<Memory>& owner) const {
    const i64 bytes = points * i64{sizeof(Point)};
    if (queue_ == nullptr || points <= kLongestPrivate) {
      return reinterpret_cast<Point*>(scratch<Purpose>(bytes));
    }
    return reinterpret_cast<Point*>(owner.emplace(*queue_, UsmKind::device, bytes).impl().data);
  }

 private:
  const Queue* queue_;
};

/// The points of one line, one at a time.
class Line {
 public:
  Line(const Lines& lines, i64 number)
      : start_(lines.start(number)),
        stride_(lines.stride),
        imag_(lines.imag),
        is_single_(lines.is_single) {}

  Point operator[](i64 k) const {
    return {part(k * stride_), imag_ != 0 ? part(k * stride_ + imag_) : 0};
  }

  /// Where there is no imaginary part, the real one overwrites it.
  void set(i64 k, Point z, double scale) const {
    set_part(k * stride_ + imag_, z.im * scale);
    set_part(k * stride_, z.re * scale);
  }

 private:
  double part(i64 at) const {
    return is_single_ ? reinterpret_cast<float*>(start_)[at]
                      : reinterpret_cast<double*>(start_)[at];
  }
  void set_part(i64 at, double x) const {
    if (is_single_) {
      reinterpret_cast<float*>(start_)[at] = static_cast<float>(x);
    } else {
      reinterpret_cast<double*>(start_)[at] = x;
    }
  }

  std::byte* start_;
  i64 stride_;
  i64 imag_;
  bool is_single_;
};

struct Job {
  FftKind kind;
  Lines source;
  Lines target;
  i64 count;
  double scale = 1;
};

/// A way to transform lines of one length. The target may be the source.
class Method {
 public:
  virtual ~Method() = default;
  virtual void run(const Workers& workers, const Job& job) const = 0;
};

class OnePass : public Method {
 public:
  OnePass(i64 points, bool is_packed) : stages_(points, is_packed) {}

  void run(const Workers& workers, const Job& job) const override {
    workers.run({stages_, job.kind, job.source, job.target, job.scale}, job.count);
  }

 private:
  Stages stages_;
};

/// Takes a line as a matrix: transforms its columns, twists and transposes it, and transforms its
/// columns again. See Bailey, "FFTs in External or Hierarchical Memory".
class TwoPasses : public Method {
 public:
  explicit TwoPasses(i64 length)
      : first_(middle_divisor(length), false),
        second_(length / first_.length, false),
        roots_(length) {}

  void run(const Workers& workers, const Job& job) const override {
    const i64 height = first_.length;
    const i64 width = second_.length;
    // Rows a power of two apart would compete for the same few places in the cache.
    const i64 pitch = round_up(height, 8) + 4;
    std::optional<Memory> owner;
    const Lines rows = Lines::dense(workers.workspace<TwoPasses>(pitch * width, owner), pitch);
    for (i64 line = 0; line < job.count; ++line) {
      workers.run({first_, job.kind, job.source.columns_of(line, width), rows, 1, &roots_}, width);
      workers.run({second_, job.kind, rows.columns_of(0, pitch),
                   job.target.columns_of(line, height), job.scale},
                  height);
    }
  }

 private:
  Stages first_;
  Stages second_;
  Roots roots_;
};

std::unique_ptr<const Method> in_passes(i64 length, i64 longest) {
  if (length <= longest) return std::make_unique<OnePass>(length, false);
  return std::make_unique<TwoPasses>(length);
}

/// Bluestein's method: a convolution with a chirp, by transforms of a length that is fast.
class Convolution : public Method {
 public:
  Convolution(const Workers& workers, i64 length)
      : length_(length),
        padded_(fast_length(2 * length - 1)),
        inner_(in_passes(padded_, kLongestRow)),
        chirp_(length),
        spectrum_(padded_) {
    const Roots roots(2 * length);
    for (i64 k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), ++k) {
      chirp_[k] = roots[square];
      spectrum_[k] = spectrum_[k == 0 ? 0 : padded_ - k] = conj(chirp_[k]);
    }
    const Lines line = Lines::dense(spectrum_.data(), padded_);
    inner_->run(workers, {FftKind::forward, line, line, 1, 1 / static_cast<double>(padded_)});
  }

  void run(const Workers& workers, const Job& job) const override {
    const auto oriented = [is_forward = job.kind == FftKind::forward](Point z) {
      return is_forward ? z : Point{z.im, z.re};
    };
    std::optional<Memory> owner;
    Point* const work = workers.workspace<Convolution>(job.count * padded_, owner);
    const Lines rows = Lines::dense(work, padded_);
    workers.share_points(job.count, padded_, [&](i64 line, i64 begin, i64 end) {
      const Line source(job.source, line);
      Point* const row = work + line * padded_;
      for (; begin < std::min(end, length_); ++begin) {
        row[begin] = oriented(source[begin]) * chirp_[begin];
      }
      std::fill(row + begin, row + end, Point{});
    });
    inner_->run(workers, {FftKind::forward, rows, rows, job.count});
    workers.share_points(job.count, padded_, [&](i64 line, i64 begin, i64 end) {
      Point* const row = work + line * padded_;
      for (i64 k = begin; k < end; ++k) row[k] = row[k] * spectrum_[k];
    });
    inner_->run(workers, {FftKind::backward, rows, rows, job.count});
    workers.share_points(job.count, length_, [&](i64 line, i64 begin, i64 end) {
      const Line target(job.target, line);
      for (i64 k = begin; k < end; ++k) {
        target.set(k, oriented(work[line * padded_ + k] * chirp_[k]), job.scale);
      }
    });
  }

 private:
  i64 length_;
  i64 padded_;
  std::unique_ptr<const Method> inner_;
  std::vector<Point> chirp_;
  std::vector<Point> spectrum_;
};

/// A real transform by a complex one, which for an even length has half as many points.
class ThroughComplex : public Method {
 public:
  ThroughComplex(i64 length, std::unique_ptr<const Method> inner)
      : is_packed_(length % 2 == 0),
        points_(is_packed_ ? length / 2 : length),
        inner_(std::move(inner)),
        roots_(length) {}

  void run(const Workers& workers, const Job& job) const override {
    std::optional<Memory> owner;
    Point* const work = workers.workspace<ThroughComplex>(job.count * points_, owner);
    const Lines rows = Lines::dense(work, points_);
    if (job.kind == FftKind::from_real) {
      inner_->run(workers, {FftKind::forward, job.source, rows, job.count});
      workers.share_points(job.count, points_ / 2 + 1, [&](i64 line, i64 begin, i64 end) {
        to_spectrum(work + line * points_, Line(job.target, line), job.scale, begin, end);
      });
    } else {
      workers.share_points(job.count, points_ / 2 + 1, [&](i64 line, i64 begin, i64 end) {
        from_spectrum(Line(job.source, line), work + line * points_, begin, end);
      });
      inner_->run(workers, {FftKind::backward, rows, job.target, job.count, job.scale});
    }
  }

 private:
  /// Terms `k` and `points - k` of a spectrum and of its packed form follow from each other.
  static std::pair<Point, Point> untangled(Point low, Point high, Point root) {
    const Point sum{low.re + high.re, low.im - high.im};
    const Point turned = Point{low.re - high.re, low.im + high.im} * root;
    return {{sum.re + turned.im, sum.im - turned.re}, {sum.re - turned.im, 0 - sum.im - turned.re}};
  }

  void to_spectrum(const Point* row, Line target, double scale, i64 k, i64 end) const {
    if (k == 0) {
      target.set(k++, {is_packed_ ? row->re + row->im : row->re, 0}, scale);
      if (is_packed_) target.set(points_, {row->re - row->im, 0}, scale);
    }
    for (; !is_packed_ && k < end; ++k) target.set(k, row[k], scale);
    for (; k < end; ++k) {
      const auto [low, high] = untangled(row[k], row[points_ - k], roots_[k]);
      target.set(points_ - k, high, scale / 2);
      target.set(k, low, scale / 2);
    }
  }

  void from_spectrum(Line source, Point* row, i64 k, i64 end) const {
    if (k == 0) {
      const double last = is_packed_ ? source[points_].re : 0;
      row[k++] = {source[0].re + last, is_packed_ ? source[0].re - last : 0};
    }
    for (; !is_packed_ && k < end; ++k) row[points_ - k] = conj(row[k] = source[k]);
    for (; k < end; ++k) {
      const auto [high, low] = untangled(source[points_ - k], source[k], roots_[k]);
      row[points_ - k] = high;
      row[k] = low;
    }
  }

  bool is_packed_;
  i64 points_;
  std::unique_ptr<const Method> inner_;
  Roots roots_;
};

/// The lines of a plan, as far as they decide the method.
struct Shape {
  bool operator==(const Shape&) const = default;

  bool is_packed() const { return is_real && length % 2 == 0; }
  i64 points() const { return is_packed() ? length / 2 : length; }
  bool takes_one_pass() const { return points() <= longest && has_small_factors(points()); }

  i64 length;
  bool is_real;
  i64 longest;
};

std::unique_ptr<const Method> make_method(const Workers& workers, const Shape& shape) {
  if (shape.takes_one_pass()) return std::make_unique<OnePass>(shape.points(), shape.is_packed());
  auto method = has_small_factors(shape.points())
                    ? in_passes(shape.points(), shape.longest)
                    : std::make_unique<Convolution>(workers, shape.points());
  return shape.is_real ? std::make_unique<ThroughComplex>(shape.length, std::move(method))
                       : std::move(method);
}

/// Tables take longer to make than to use, so each thread keeps its latest. Those of a convolution
/// are larger than its data, and are kept only up to some length.
std::shared_ptr<const Method> method_for(const Workers& workers, const Shape& shape) {
  constexpr std::size_t kMostKept = 16;
  constexpr i64 kLongestKept = 1 << 20;
  using Entry = std::pair<Shape, std::shared_ptr<const Method>>;
  thread_local std::list<Entry> kept;
  if (const auto known = std::ranges::find(kept, shape, &Entry::first); known != kept.end()) {
    kept.splice(kept.begin(), kept, known);
    return known->second;
  }
  std::shared_ptr<const Method> method = make_method(workers, shape);
  if (shape.points() <= kLongestKept || has_small_factors(shape.points())) {
    kept.emplace_front(shape, method);
  }
  if (kept.size() > kMostKept) kept.pop_back();
  return method;
}

Lines lines_of(const TransformPlan& plan, const Shape& shape, std::byte* data, bool is_real) {
  const i64 width = is_real ? 1 : 2;
  const i64 count = shape.is_real && !is_real ? plan.length / 2 + 1 : plan.length;
  const i64 stride = width * plan.columns;
  const Lines lines{
      data, plan.type == DType::float32, stride, width - 1, count * stride, plan.columns, width};
  return is_real && shape.is_packed() ? lines.packed() : lines;
}

void run(const Queue& queue, const TransformPlan& plan) {
  const Shape shape{plan.length, plan.kind == FftKind::from_real || plan.kind == FftKind::to_real,
                    plan.columns >= kLinesTogether ? kLongestColumn : kLongestRow};
  const Workers workers(&queue);
  const std::shared_ptr<const Method> method = method_for(workers, shape);
  const Lines source = lines_of(plan, shape, plan.input, plan.kind == FftKind::from_real);
  const Lines target = lines_of(plan, shape, plan.output, plan.kind == FftKind::to_real);
  const i64 count = plan.rows * plan.columns;
  if (shape.takes_one_pass()) {
    return method->run(workers, {plan.kind, source, target, count, plan.scale});
  }

  const i64 block =
      shape.points() > kLongestRow ? 1 : round_up(kBlockPoints / shape.points(), kLinesTogether);
  const auto run_blocks = [&](const Workers& inner, i64 begin, i64 end) {
    for (i64 first = begin * block; first < end * block; first += block) {
      method->run(inner, {plan.kind, source.from(first), target.from(first),
                          std::min(block, count - first), plan.scale});
    }
  };
  const i64 blocks = ceil_div(count, block);
  if (shape.points() > kLongestPrivate ||
      std::cmp_less(blocks, driver::host::threads_of(queue.device().impl()).size())) {
    return run_blocks(workers, 0, blocks);
  }
  workers.share(blocks, block * shape.points() * 128,
                [&](i64 begin, i64 end) { run_blocks(Workers(), begin, end); });
}

/// Returns false if there was no room for the workspace.
bool try_to_run(const Queue& queue, const TransformPlan& plan) {
  try {
    run(queue, plan);
  } catch (const std::bad_alloc&) {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace fft

void transform(const Queue& queue, const TransformPlan& plan) {
  const BlockingScope blocking;
  if (fft::try_to_run(queue, plan)) return;
  // A transform in place may have been left half done.
  if (plan.input != plan.output && runtime::release_host_caches() && fft::try_to_run(queue, plan)) {
    return;
  }
  fail(Errc::allocation, "there is no room for the workspace of a transform of ", plan.length,
       " points; delete arrays");
}

}  // namespace hetra::engine::host
