// Transforms over several axes are made of transforms along the last one.

#include "hetra/fft.hpp"

#include <cmath>

#include "array/access.hpp"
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

class Transformer {
 public:
  /// `outer_kind` is that of the last axis; the others are complex both ways.
  Transformer(const Array& x, const FftOptions& options, FftKind outer_kind)
      : x_(x),
        options_(options),
        kind_(outer_kind),
        real_(is_inexact(x.dtype()) ? std::max(real_type(x.dtype()), DType::float32)
                                    : default_real_type(x.queue())),
        queue_(engine::can_transform(x.queue()) ? x.queue() : runtime::host_queue()) {
    if (kind_ == FftKind::from_real && is_complex(x.dtype())) {
      fail(Errc::dtype, "this transform takes real input, not ", x.dtype(), "; use fftn");
    }
    choose_axes();
    choose_lengths();
  }

  /// `divides_by_default` says whether the norm "backward" scales this transform.
  Array run(bool divides_by_default) const {
    const bool is_forward = kind_ == FftKind::forward || kind_ == FftKind::from_real;
    Array data = x_;
    double points = 1;
    // A real axis comes first on the way in, and last on the way out.
    for (std::size_t step = 0; step < axes_.size(); ++step) {
      const std::size_t i = is_forward ? axes_.size() - 1 - step : step;
      const FftKind kind = i + 1 == axes_.size() ? kind_
                           : is_forward          ? FftKind::forward
                                                 : FftKind::backward;
      data = moveaxis(along_rows(moveaxis(data, {axes_[i]}, {-1}), kind, lengths_[i]), {-1},
                      {axes_[i]});
      points *= static_cast<double>(lengths_[i]);
    }
    if (axes_.empty()) return asarray(x_, {.dtype = complex_type(real_)}, Copy::always);
    if (options_.norm == FftNorm::ortho ||
        (options_.norm == FftNorm::backward) == divides_by_default) {
      scale(data, 1 / (options_.norm == FftNorm::ortho ? std::sqrt(points) : points));
    }
    return asarray(data, {.queue = x_.queue(), .usm_kind = x_.usm_kind()});
  }

 private:
  void choose_axes() {
    const std::size_t count = options_.lengths ? options_.lengths->size() : x_.ndim();
    axes_ = options_.axes.value_or(natural_axes(count));
    for (std::int64_t& axis : axes_) {
      axis =
          normalize_axis(options_.axes ? axis : axis - static_cast<std::int64_t>(count), x_.ndim());
    }
    if (axes_.empty() && (kind_ == FftKind::from_real || kind_ == FftKind::to_real)) {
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

  /// Part by part, since a complex product would turn an infinity into NaN.
  static void scale(const Array& data, double factor) {
    real_view(data) *= factor;
    if (is_complex(data.dtype())) imag_view(data) *= factor;
  }

  Array along_rows(const Array& x, FftKind kind, std::int64_t n) const {
    const std::size_t last = x.ndim() - 1;
    const auto rows_of = [&](bool is_real, bool is_half) {
      Dims shape = x.shape();
      shape[last] = is_half ? n / 2 + 1 : n;
      return empty(shape, {is_real ? real_ : complex_type(real_), queue_});
    };
    Array output = rows_of(kind == FftKind::to_real, kind == FftKind::from_real);
    if (output.size() == 0) return output;
    const bool is_ready = (kind == FftKind::forward || kind == FftKind::backward) &&
                          x.queue() == queue_ && x.dtype() == output.dtype() &&
                          x.shape() == output.shape() && x.is_c_contiguous();
    const Array input =
        is_ready ? x : rows_of(kind == FftKind::from_real, kind == FftKind::to_real);
    if (!is_ready) {
      const std::int64_t kept = std::min(x.shape()[last], input.shape()[last]);
      transfer(slice_of(input, last, 0, kept), slice_of(x, last, 0, kept));
      assign(slice_of(input, last, kept, input.shape()[last]), 0);
    }
    if (options_.on_host && is_in_process(queue_)) {
      const runtime::Span span(Activity::kernel, input.queue().impl(), "fft");
      options_.on_host(kind, input, output, n);
      return output;
    }
    if (kind == FftKind::to_real) {
      // These are real in a true spectrum. NumPy ignores their imaginary parts, and cuFFT does not.
      assign(imag_view(slice_of(input, last, 0, 1)), 0);
      if (n % 2 == 0) assign(imag_view(slice_of(input, last, n / 2, n / 2 + 1)), 0);
    }
    const engine::TransformPlan plan{
        kind, real_, address_of(input), address_of(output), output.size() / output.shape()[last],
        n};
    use_arrays(queue_, {&input}, [&] { engine::engine_for(queue_).transform(queue_, plan); });
    return output;
  }

  const Array& x_;
  const FftOptions& options_;
  const FftKind kind_;
  const DType real_;
  /// The input's, or the host's if that has no transforms.
  const Queue queue_;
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

}  // namespace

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
  return conj(Transformer(x, options, FftKind::from_real).run(true));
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
