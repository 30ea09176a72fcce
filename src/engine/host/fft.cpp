// Fourier transforms with pocketfft. The rows are shared among the queue's own threads.

#define POCKETFFT_NO_MULTITHREADING
#include <pocketfft.hpp>

#include <algorithm>
#include <bit>
#include <complex>
#include <memory>
#include <new>
#include <utility>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"
#include "runtime/memory/pool.hpp"

namespace hetra::engine::host {
namespace {

/// Each call of pocketfft works out the twiddle factors anew, which takes about as long as one row.
/// So the tasks are few, and rows are widened many at a time.
constexpr std::int64_t kTasksPerThread = 2;
constexpr std::int64_t kLeastRowsWidened = 32;
constexpr std::int64_t kPointsWidened = 1 << 14;

/// The real numbers in a row of the input and of the output.
std::pair<std::int64_t, std::int64_t> row_sizes(const TransformPlan& plan) {
  const std::int64_t half_spectrum = 2 * (plan.length / 2 + 1);
  if (plan.kind == FftKind::from_real) return {plan.length, half_spectrum};
  if (plan.kind == FftKind::to_real) return {half_spectrum, plan.length};
  return {2 * plan.length, 2 * plan.length};
}

void transform_rows(const TransformPlan& plan, const double* input, double* output,
                    std::int64_t rows) {
  using Complex = std::complex<double>;
  constexpr std::ptrdiff_t kReal = sizeof(double);
  constexpr std::size_t kAxis = 1;
  constexpr double kUnscaled = 1;
  const auto [taken, given] = row_sizes(plan);
  const pocketfft::shape_t shape{static_cast<std::size_t>(rows),
                                 static_cast<std::size_t>(plan.length)};
  const pocketfft::stride_t from{taken * kReal,
                                 plan.kind == FftKind::from_real ? kReal : 2 * kReal};
  const pocketfft::stride_t to{given * kReal, plan.kind == FftKind::to_real ? kReal : 2 * kReal};
  const auto* const complex_input = reinterpret_cast<const Complex*>(input);
  auto* const complex_output = reinterpret_cast<Complex*>(output);
  if (plan.kind == FftKind::from_real) {
    pocketfft::r2c(shape, from, to, kAxis, pocketfft::FORWARD, input, complex_output, kUnscaled);
  } else if (plan.kind == FftKind::to_real) {
    pocketfft::c2r(shape, from, to, kAxis, pocketfft::BACKWARD, complex_input, output, kUnscaled);
  } else {
    pocketfft::c2c(shape, from, to, {kAxis}, plan.kind == FftKind::forward, complex_input,
                   complex_output, kUnscaled);
  }
}

/// Single precision is computed in double and rounded once, as NumPy's unscaled transforms are.
void transform_range(const TransformPlan& plan, std::int64_t first, std::int64_t end) {
  const auto [taken, given] = row_sizes(plan);
  if (plan.type == DType::float64) {
    return transform_rows(plan, reinterpret_cast<const double*>(plan.input) + first * taken,
                          reinterpret_cast<double*>(plan.output) + first * given, end - first);
  }
  const std::int64_t block =
      std::min(end - first, std::max(kLeastRowsWidened, kPointsWidened / plan.length));
  const auto input = std::make_unique_for_overwrite<double[]>(block * taken);
  const auto output = std::make_unique_for_overwrite<double[]>(block * given);
  for (; first < end; first += block) {
    const std::int64_t rows = std::min(block, end - first);
    std::copy_n(reinterpret_cast<const float*>(plan.input) + first * taken, rows * taken,
                input.get());
    transform_rows(plan, input.get(), output.get(), rows);
    std::copy_n(output.get(), rows * given, reinterpret_cast<float*>(plan.output) + first * given);
  }
}

/// Returns false if there was no room for the workspace. The input is left as it was.
bool try_transform(const Queue& queue, const TransformPlan& plan) {
  const std::int64_t most_tasks =
      kTasksPerThread * driver::host::threads_of(queue.device().impl()).size();
  const std::int64_t share = ceil_div(plan.rows, most_tasks);
  const std::int64_t row_cost =
      plan.length * std::bit_width<std::uint64_t>(plan.length) * 2 * size_of(plan.type);
  try {
    for_ranges(queue, ceil_div(plan.rows, share), share * row_cost,
               [&](std::int64_t begin, std::int64_t end) {
                 transform_range(plan, begin * share, std::min(end * share, plan.rows));
               });
  } catch (const std::bad_alloc&) {
    return false;
  }
  return true;
}

}  // namespace

void transform(const Queue& queue, const TransformPlan& plan) {
  const BlockingScope blocking;
  if (try_transform(queue, plan)) return;
  if (runtime::release_host_caches() && try_transform(queue, plan)) return;
  fail(Errc::allocation, "there is no room for the workspace of a transform of ", plan.length,
       " points; delete arrays");
}

}  // namespace hetra::engine::host
