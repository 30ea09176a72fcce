#include "engine/small_solve.hpp"

#include <algorithm>

#include "engine/engine.hpp"
#include "engine/host_engine.hpp"

namespace hetra::engine {
namespace {

/// Far more than any tableau has, and few enough that their products fit an int.
constexpr std::int64_t kMostLines = 1 << 13;

/// The longest side at which the host's loops beat LAPACK, or zero where that must be used.
std::int64_t longest_side_on_host(const SmallSolvePlan& plan) {
  using enum SmallRoutine;
  if ((plan.routine == det || plan.routine == slogdet) && plan.columns == 1) return 1;
  // Programs see LAPACK's choices: the signs of vectors, and whether a matrix that is singular but
  // for rounding counts as such. Single matrices gain too little to give up the second.
  if ((plan.with_vectors && !plan.any_signs) || plan.batch == 1) return 0;
  switch (plan.routine) {
    case solve:
    case invert:
    case det:
    case slogdet:
    case cholesky:
    case cross:
      return is_complex(plan.type) ? 32 : 48;
    case qr:
      return is_complex(plan.type) ? 8 : 16;
    case eigh:
    case svd:
      return 4;
  }
  __builtin_unreachable();
}

}  // namespace

TableauLayout SmallSolvePlan::layout() const {
  using enum SmallRoutine;
  const auto m = static_cast<int>(rows);
  const auto n = static_cast<int>(columns);
  const auto more = static_cast<int>(extra);
  const int height = with_vectors ? m + n : m;
  const bool has_spare_rows =
      routine == slogdet || routine == qr || routine == eigh || routine == svd;
  const int pitch = (has_spare_rows ? height + 2 : height) | 1;
  const Window matrix{0, m, n, 1, pitch};
  const Window beside{n * pitch, m, more, 1, pitch};
  const Window values{height, n, 1, pitch, 0};
  TableauLayout layout{height, pitch, (n + more) * pitch | 1, {matrix}, {}};
  switch (routine) {
    case solve:
      layout.inputs.push_back(beside);
      [[fallthrough]];
    case invert:
      layout.results = {beside};
      break;
    case det:
    case slogdet:
      layout.results = {{0, 1, 1, 0, 0}};
      if (routine == slogdet) layout.results.push_back({height, 1, 1, 0, 0});
      break;
    case cross:
      layout.inputs.push_back(beside);
      [[fallthrough]];
    case cholesky:
      layout.results = {matrix};
      break;
    case qr:
      layout.results = {{0, std::max(more, std::min(m, n)), n, 1, pitch}};
      if (more != 0) layout.results.push_back(beside);
      break;
    case eigh:
      layout.results = {values};
      if (with_vectors) layout.results.push_back({m, n, n, 1, pitch});
      break;
    case svd:
      layout.results = {values};
      if (with_vectors) layout.results.append(std::array{beside, Window{m, n, n, pitch, 1}});
      break;
  }
  return layout;
}

bool SmallSolvePlan::suits(const Queue& queue) const {
  // Beyond this, Jacobi's methods beat a library only by taking many matrices at once.
  constexpr std::int64_t kLongestForJacobi = 32;
  constexpr std::int64_t kLeastBatchBeyond = 4;
  constexpr std::int64_t kLongestForCholesky = 48;
  if (std::min({batch, rows, columns}) == 0 || std::max({rows, columns, extra}) > kMostLines ||
      (routine == SmallRoutine::solve && extra == 0) ||
      layout().size * size_of(type) > tableau_capacity(queue)) {
    return false;
  }
  if (uses_host_engine(queue.device())) {
    return std::min(rows, columns) <= longest_side_on_host(*this);
  }
  if (routine == SmallRoutine::cholesky && can_solve(queue, Routine::potrf)) {
    return rows <= kLongestForCholesky;
  }
  return !iterates() || rows <= kLongestForJacobi || batch >= kLeastBatchBeyond;
}

std::int64_t tableau_capacity(const Queue& queue) {
  // CUDA gives a kernel no more unless it asks.
  constexpr std::int64_t kMost = 48 << 10;
  constexpr std::int64_t kReserved = 256;
  if (uses_host_engine(queue.device())) return kMost;
  return std::min<std::int64_t>(queue.device().info().local_mem_size, kMost) - kReserved;
}

}  // namespace hetra::engine
