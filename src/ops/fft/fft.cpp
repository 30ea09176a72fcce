// Transforms over several axes, in as few plans and copies as the engine allows.

#include "hetra/fft.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "array/access.hpp"
#include "array/computation.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/manipulation.hpp"
#include "ops/manipulation/views.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::fft {
namespace {

DType complex_type(DType real) {
  return real == DType::float64 ? DType::complex128 : DType::complex64;
}

bool is_real(FftKind kind) { return kind == FftKind::from_real || kind == FftKind::to_real; }

/// `target[k] = conj(source[-k])` along each of the axes, where indices wrap around.
void assign_mirrored(const Array& target, const Array& source, std::span<const std::int64_t> axes) {
  if (axes.empty()) return assign(target, conj(source));
  const std::int64_t axis = axes.front();
  const std::int64_t n = source.shape()[axis];
  assign_mirrored(slice_of(target, axis, 0, 1), slice_of(source, axis, 0, 1), axes.subspan(1));
  assign_mirrored(slice_of(target, axis, 1, n), flip(slice_of(source, axis, 1, n), Dims{axis}),
                  axes.subspan(1));
}

/// The whole spectrum of a real signal, from the half along the last of the axes.
Array completed(const Array& half, std::span<const std::int64_t> axes, std::int64_t n) {
  const std::int64_t axis = axes.back();
  const std::int64_t given = half.shape()[axis];
  Dims shape = half.shape();
  shape[axis] = n;
  Array whole = empty(shape, {half.dtype(), half.queue()});
  assign(slice_of(whole, axis, 0, given), half);
  assign_mirrored(slice_of(whole, axis, given, n),
                  flip(slice_of(half, axis, 1, n - given + 1), Dims{axis}),
                  axes.first(axes.size() - 1));
  return whole;
}

/// Gives the first term along the last of the axes, and for an even `n` the last, the symmetry that
/// they have in a true spectrum. NumPy ignores the rest of them, and cuFFT does not.
void symmetrise(const Array& half, std::span<const std::int64_t> axes, std::int64_t n) {
  Layout ends = half.layout();
  ends.shape[axes.back()] = n % 2 == 0 ? 2 : 1;
  ends.strides[axes.back()] *= std::max<std::int64_t>(n / 2, 1);
  const Array term = view(half, std::move(ends));
  if (axes.size() == 1) return assign(imag_view(term), 0);
  const Array mirrored = empty_like(term);
  assign_mirrored(mirrored, term, axes.first(axes.size() - 1));
  assign(term, (term + mirrored) * 0.5);
}

/// Multiplies in place, part by part, since a complex product would turn an infinity into NaN.
void rescale(const Array& x, double factor, bool conjugates) {
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  const expr::Value value = computation.read(x);
  const auto scaled = [&](Op part, double by) {
    return graph.apply(Op::multiply, graph.apply(part, x.dtype(), {value}), by);
  };
  if (!is_complex(x.dtype())) return computation.write(x, graph.apply(Op::multiply, value, factor));
  computation.write(x, graph.add({.action = expr::Action::compose,
                                  .type = x.dtype(),
                                  .arity = 2,
                                  .inputs = {scaled(Op::real, factor),
                                             scaled(Op::imag, conjugates ? -factor : factor)}}));
}

/// Some axes that one plan transforms. The last is that of its `kind`.
struct Step {
  FftKind kind;
  Dims axes;
  Dims lengths;
  double scale;
};

class Transformer {
 public:
  /// `outer_kind` is that of the last axis; the others are complex both ways.
  Transformer(const Array& x, const FftOptions& options, FftKind outer_kind)
      : x_(x),
        options_(options),
        kind_(outer_kind),
        real_(is_inexact(x.dtype()) ? std::max(real_type(x.dtype()), DType::float32)
                                    : default_real_type(x.queue())),
        queue_(x.queue()),
        is_replaced_(options.on_host && is_in_process(queue_)),
        limits_(is_replaced_ ? engine::TransformLimits{} : engine::transform_limits(queue_)) {
    if (kind_ == FftKind::from_real && is_complex(x.dtype())) {
      fail(Errc::dtype, "this transform takes real input, not ", x.dtype(), "; use fftn");
    }
    choose_axes();
    choose_lengths();
  }

  /// `divides_by_default` says whether the norm "backward" scales this transform.
  Array run(bool divides_by_default, bool conjugates = false) const {
    if (axes_.empty()) return asarray(x_, {.dtype = complex_type(real_)}, Copy::always);
    double points = 1;
    for (const std::int64_t length : lengths_) points *= static_cast<double>(length);
    Step all{kind_, axes_, lengths_, 1};
    if (options_.norm == FftNorm::ortho) {
      all.scale = 1 / std::sqrt(points);
    } else if ((options_.norm == FftNorm::backward) == divides_by_default) {
      all.scale = 1 / points;
    }
    // Fortran's order is C's, with the axes reversed.
    const bool is_reversed = x_.is_f_contiguous() && !x_.is_c_contiguous();
    const auto in_c_order = [&](const Array& x) {
      return is_reversed ? permute_dims(x, plain_axes(x.ndim(), true)) : x;
    };
    for (std::int64_t& axis : all.axes) {
      if (is_reversed) axis = static_cast<std::int64_t>(x_.ndim()) - 1 - axis;
    }
    const bool halves = is_worth_halving();
    if (halves) all.kind = FftKind::from_real;
    const double left = limits_.is_general ? 1 : std::exchange(all.scale, 1);
    const Array result = transformed(in_c_order(x_), all);
    if (left != 1) {
      rescale(result, left, conjugates);
    } else if (conjugates) {
      conj(result, {.out = &result});
    }
    return asarray(in_c_order(halves ? completed(result, all.axes, lengths_.back()) : result),
                   {.queue = x_.queue(), .usm_kind = x_.usm_kind()});
  }

 private:
  void choose_axes() {
    const std::size_t count = options_.lengths ? options_.lengths->size() : x_.ndim();
    axes_ = options_.axes.value_or(natural_axes(count));
    for (std::int64_t& axis : axes_) {
      axis =
          normalize_axis(options_.axes ? axis : axis - static_cast<std::int64_t>(count), x_.ndim());
    }
    if (axes_.empty() && is_real(kind_)) {
      fail(Errc::value, "a real transform needs at least one axis");
    }
  }

  void choose_lengths() {
    lengths_ = options_.lengths.value_or(Dims(axes_.size(), -1));
    if (lengths_.size() != axes_.size()) {
      fail(Errc::value, "lengths ", lengths_, " and axes ", axes_, " must be equally many");
    }
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const std::int64_t extent = x_.shape()[axes_[i]];
      if (lengths_[i] == -1) {
        lengths_[i] =
            kind_ == FftKind::to_real && i + 1 == axes_.size() ? 2 * (extent - 1) : extent;
      }
      if (lengths_[i] < 1) {
        fail(Errc::value, "a transform needs at least one point, not ", lengths_[i],
             ", along axis ", axes_[i]);
      }
    }
  }

  bool has_distinct_axes() const {
    return std::ranges::all_of(
        axes_, [&](std::int64_t axis) { return std::ranges::count(axes_, axis) == 1; });
  }

  /// Whether to transform real input as such, and mirror the half that this gives.
  bool is_worth_halving() const {
    constexpr std::int64_t kLeastLength = 128;
    return kind_ == FftKind::forward && !is_complex(x_.dtype()) && !is_replaced_ &&
           x_.size() != 0 && has_distinct_axes() && lengths_.back() >= kLeastLength;
  }

  /// Puts the axes in order, if one plan can take them all: they must be the array's last.
  bool join(Step& all) const {
    const std::size_t count = all.axes.size();
    const auto first = static_cast<std::int64_t>(x_.ndim() - count);
    if (count == 1 || count > limits_.rank || !has_distinct_axes() ||
        std::ranges::min(all.axes) != first || std::ranges::min(all.lengths) == 1 ||
        (is_real(all.kind) && all.axes.back() != std::ranges::max(all.axes))) {
      return false;
    }
    const Step given = all;
    for (std::size_t i = 0; i < count; ++i) {
      all.axes[given.axes[i] - first] = given.axes[i];
      all.lengths[given.axes[i] - first] = given.lengths[i];
    }
    return true;
  }

  Array transformed(Array data, Step all) const {
    if (join(all)) return take_step(data, all, false);
    const bool is_forward = all.kind == FftKind::forward || all.kind == FftKind::from_real;
    const std::size_t last = all.axes.size() - 1;
    // A real axis comes first on the way in, and last on the way out.
    for (std::size_t step = 0; step <= last; ++step) {
      const std::size_t i = is_forward ? last - step : step;
      const FftKind kind = i == last ? all.kind : is_forward ? FftKind::forward : FftKind::backward;
      data = along_axis(data, {kind, {all.axes[i]}, {all.lengths[i]}, step == last ? all.scale : 1},
                        step > 0);
    }
    return data;
  }

  Array along_axis(const Array& x, Step step, bool is_own) const {
    const std::int64_t axis = step.axes.back();
    const bool is_one_row = element_count(std::span(x.shape()).first(axis)) == 1;
    if (limits_.is_general || (limits_.takes_columns && is_one_row && !is_real(step.kind))) {
      return take_step(x, step, is_own);
    }
    step.axes.back() = static_cast<std::int64_t>(x.ndim()) - 1;
    return moveaxis(take_step(moveaxis(x, {axis}, {-1}), step, is_own), {-1}, {axis});
  }

  /// The step's whole shape, or half a spectrum's if the step is of this `kind`.
  static Dims shape_for(const Array& x, const Step& step, FftKind kind) {
    Dims shape = x.shape();
    for (std::size_t i = 0; i < step.axes.size(); ++i) shape[step.axes[i]] = step.lengths[i];
    if (step.kind == kind) shape[step.axes.back()] = step.lengths.back() / 2 + 1;
    return shape;
  }

  /// A new array with the elements of `x`, cut or padded with zeros.
  Array resized(Array x, const Dims& shape, DType type) const {
    Array copy = empty(shape, {type, queue_});
    Array kept = copy;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t extent = std::min(shape[axis], x.shape()[axis]);
      if (extent < shape[axis]) assign(slice_of(kept, axis, extent, shape[axis]), 0);
      kept = slice_of(kept, axis, 0, extent);
      x = slice_of(x, axis, 0, extent);
    }
    transfer(kept, x);
    return copy;
  }

  /// `is_own` if nothing else needs the elements of `x`.
  Array take_step(const Array& x, const Step& step, bool is_own) const {
    const Dims taken = shape_for(x, step, FftKind::to_real);
    const Dims given = shape_for(x, step, FftKind::from_real);
    const DType type = step.kind == FftKind::from_real ? real_ : complex_type(real_);
    const auto new_output = [&] {
      return empty(given, {step.kind == FftKind::to_real ? real_ : complex_type(real_), queue_});
    };
    if (element_count(given) == 0) return new_output();
    const bool is_delicate = step.kind == FftKind::to_real && !limits_.is_general;
    const bool is_ready =
        x.dtype() == type && x.shape() == taken && x.is_c_contiguous() &&
        (is_own || !(is_delicate || (is_replaced_ && is_real(step.kind)))) &&
        reinterpret_cast<std::uintptr_t>(address_of(x)) % (2 * size_of(real_)) == 0;
    const Array input = is_ready ? x : resized(x, taken, type);
    const bool is_in_place = limits_.is_general && !is_real(step.kind) && (is_own || !is_ready);
    Array output = is_in_place ? input : new_output();
    if (is_replaced_) {
      const runtime::Span span(Activity::kernel, queue_.impl(), "fft");
      options_.on_host(step.kind, input, output, step.lengths.back());
    } else {
      if (is_delicate) symmetrise(input, step.axes, step.lengths.back());
      submit(step, input, output);
    }
    return output;
  }

  void submit(const Step& step, const Array& input, const Array& output) const {
    const std::span<const std::int64_t> shape = output.shape();
    Dims outer_lengths = step.lengths;
    outer_lengths.pop_back();
    const engine::TransformPlan plan{step.kind,
                                     real_,
                                     address_of(input),
                                     address_of(output),
                                     element_count(shape.first(step.axes[0])),
                                     step.lengths.back(),
                                     element_count(shape.subspan(step.axes.back() + 1)),
                                     outer_lengths,
                                     step.scale};
    use_arrays(queue_, {&input, &output},
               [&] { engine::engine_for(queue_).transform(queue_, plan); });
  }

  const Array& x_;
  const FftOptions& options_;
  const FftKind kind_;
  const DType real_;
  const Queue queue_;
  /// Whether the caller's function transforms the rows.
  const bool is_replaced_;
  const engine::TransformLimits limits_;
  Dims axes_;
  Dims lengths_;
};

Array frequencies(std::int64_t n, double spacing, ArrayOptions options, bool with_negatives) {
  if (n < 1) fail(Errc::value, "n must be positive, not ", n);
  const Array result = empty({with_negatives ? n : n / 2 + 1}, options);
  if (kind_of(result.dtype()) != Kind::real) {
    fail(Errc::dtype, "frequencies have a real floating-point type, not ", result.dtype());
  }
  options.dtype = DType::int64;
  Array terms = arange(0, result.size(), 1, options);
  if (with_negatives) terms = where(terms < (n + 1) / 2, terms, terms - n);
  assign(result, terms * (1 / (static_cast<double>(n) * spacing)));
  return result;
}

Array shifted(const Array& x, const std::optional<Dims>& given, std::int64_t direction) {
  const Dims axes = given.value_or(natural_axes(x.ndim()));
  Dims shifts;
  for (const std::int64_t axis : axes) {
    shifts.push_back(direction * (x.shape()[normalize_axis(axis, x.ndim())] / 2));
  }
  return roll(x, shifts, axes);
}

FftOptions along(std::int64_t axis, std::optional<std::int64_t> n, FftNorm norm) {
  return {.axes = {axis}, .lengths = n ? OptionalDims{*n} : std::nullopt, .norm = norm};
}

}  // namespace

Array fft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return fftn(x, along(axis, n, norm));
}
Array ifft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return ifftn(x, along(axis, n, norm));
}
Array rfft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return rfftn(x, along(axis, n, norm));
}
Array irfft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return irfftn(x, along(axis, n, norm));
}
Array hfft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return hfftn(x, along(axis, n, norm));
}
Array ihfft(const Array& x, std::optional<std::int64_t> n, std::int64_t axis, FftNorm norm) {
  return ihfftn(x, along(axis, n, norm));
}

Array fftn(const Array& x, const FftOptions& options) {
  return Transformer(x, options, FftKind::forward).run(false);
}
Array ifftn(const Array& x, const FftOptions& options) {
  return Transformer(x, options, FftKind::backward).run(true);
}
Array rfftn(const Array& x, const FftOptions& options) {
  return Transformer(x, options, FftKind::from_real).run(false);
}
Array irfftn(const Array& x, const FftOptions& options) {
  return Transformer(x, options, FftKind::to_real).run(true);
}
Array hfftn(const Array& x, const FftOptions& options) {
  return Transformer(conj(x), options, FftKind::to_real).run(false);
}
Array ihfftn(const Array& x, const FftOptions& options) {
  return Transformer(x, options, FftKind::from_real).run(true, true);
}

Array fftfreq(std::int64_t n, double spacing, const ArrayOptions& options) {
  return frequencies(n, spacing, options, true);
}
Array rfftfreq(std::int64_t n, double spacing, const ArrayOptions& options) {
  return frequencies(n, spacing, options, false);
}

Array fftshift(const Array& x, const std::optional<Dims>& axes) { return shifted(x, axes, 1); }
Array ifftshift(const Array& x, const std::optional<Dims>& axes) { return shifted(x, axes, -1); }

}  // namespace hetra::fft
