// Fourier transforms with pocketfft. The rows are shared among the queue's own threads.

#define POCKETFFT_NO_MULTITHREADING
#include <pocketfft.hpp>

#include <bit>
#include <complex>
#include <new>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"
#include "runtime/memory/pool.hpp"

namespace hetra::engine::host {
namespace {

/// Each task works out the twiddle factors anew, which takes about as long as one row.
constexpr std::int64_t kTasksPerThread = 2;

/// The rows of a matrix without gaps, from row `first` on.
template <class T>
struct Rows {
  Rows(std::byte* matrix, std::int64_t length, std::int64_t first)
      : data(reinterpret_cast<T*>(matrix) + first * length), strides{length * kSize, kSize} {}

  static constexpr std::ptrdiff_t kSize = sizeof(T);

  T* data;
  pocketfft::stride_t strides;
};

template <class Real>
void transform_rows(const TransformPlan& plan, std::int64_t first, std::int64_t end) {
  using Complex = std::complex<Real>;
  constexpr std::size_t kAxis = 1;
  constexpr Real kUnscaled = 1;
  const pocketfft::shape_t shape{static_cast<std::size_t>(end - first),
                                 static_cast<std::size_t>(plan.length)};
  const std::int64_t half = plan.length / 2 + 1;
  if (plan.kind == FftKind::from_real) {
    const Rows<Real> in(plan.input, plan.length, first);
    const Rows<Complex> out(plan.output, half, first);
    pocketfft::r2c(shape, in.strides, out.strides, kAxis, pocketfft::FORWARD, in.data, out.data,
                   kUnscaled);
  } else if (plan.kind == FftKind::to_real) {
    const Rows<Complex> in(plan.input, half, first);
    const Rows<Real> out(plan.output, plan.length, first);
    pocketfft::c2r(shape, in.strides, out.strides, kAxis, pocketfft::BACKWARD, in.data, out.data,
                   kUnscaled);
  } else {
    const Rows<Complex> in(plan.input, plan.length, first);
    const Rows<Complex> out(plan.output, plan.length, first);
    pocketfft::c2c(shape, in.strides, out.strides, {kAxis}, plan.kind == FftKind::forward, in.data,
                   out.data, kUnscaled);
  }
}

/// Returns false if pocketfft's own memory ran out. The input is left as it was.
bool try_transform(const Queue& queue, const TransformPlan& plan) {
  const auto rows_of = plan.type == DType::float64 ? transform_rows<double> : transform_rows<float>;
  const std::int64_t most_tasks =
      kTasksPerThread * driver::host::threads_of(queue.device().impl()).size();
  const std::int64_t share = ceil_div(plan.rows, most_tasks);
  const std::int64_t row_cost =
      plan.length * std::bit_width<std::uint64_t>(plan.length) * 2 * size_of(plan.type);
  try {
    for_ranges(queue, ceil_div(plan.rows, share), share * row_cost,
               [&](std::int64_t begin, std::int64_t end) {
                 rows_of(plan, begin * share, std::min(end * share, plan.rows));
               });
  } catch (const std::bad_alloc&) {
    return false;
  }
  return true;
}

}  // namespace

void transform(const Queue& queue, const TransformPlan& plan) {
  const BlockingScope blocking;
  if (try_transform(queue, plan) || (runtime::release_host_caches() && try_transform(queue, plan)))
    return;
  fail(Errc::allocation, "there is no room for the workspace of a transform of ", plan.length,
       " points; delete arrays");
}

}  // namespace hetra::engine::host
