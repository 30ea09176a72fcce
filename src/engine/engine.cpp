#include "engine/engine.hpp"

#include <algorithm>
#include <limits>

#include "driver/driver.hpp"
#include "engine/device/cuda_libraries.hpp"
#include "engine/device/rows.hpp"
#include "engine/device/variant.hpp"
#include "engine/host/openblas.hpp"
#include "engine/profiled.hpp"
#include "engine/transcript.hpp"
#include "runtime/registry.hpp"

namespace hetra {

const engine::Engine& engine::plain_engine(const Queue& queue) {
  static constexpr Engine kHost{host::map,  host::reduce,  host::scan,
                                host::sort, host::compact, host::matmul};
  static constexpr Engine kDevice{device::map,  device::reduce,  device::scan,
                                  device::sort, device::compact, device::matmul};
  return is_host(queue) ? kHost : kDevice;
}

const engine::Engine& engine::engine_for(const Queue& queue) {
  if (Log::active != nullptr) return kLoggingEngine;
  return runtime::is_profiling() ? kProfiledEngine : plain_engine(queue);
}

engine::Limits engine::limits_of(const Queue& queue) {
  if (is_host(queue)) {
    return {.nodes = 4000,
            .parameter_bytes = 16 << 10,
            .stores = 64,
            .reductions = 64,
            .row_length = 1 << 15,
            .keeps_order = true};
  }
  // Some parameters are the kernel's own, and the states of four reductions fit local memory.
  const std::size_t bytes = std::min<std::size_t>(queue.device().info().max_parameter_size, 4096);
  return {.nodes = 1200,
          .parameter_bytes = std::max<std::size_t>(bytes, 1024) - 256,
          .stores = 32,
          .reductions = 4,
          .row_length = device::Variant(queue.device(), 0).group_size * device::kRowShare};
}

std::uint64_t engine::SortPlan::infinity() const {
  return type == DType::float32 ? 0x7F800000 : type == DType::float64 ? 0x7FF0000000000000 : 0;
}

std::uint64_t engine::SortPlan::flipped_bits() const {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  return (kind_of(type) == Kind::signed_integer ? sign : 0) ^ (descending ? 2 * sign - 1 : 0);
}

bool engine::ProductPlan::suits_blas() const {
  return is_inexact(type) &&
         std::max({batch, m, n, k, a.pitch, b.pitch}) <= std::numeric_limits<int>::max();
}

std::string engine::with_blas_letter(std::string_view name, DType type, std::string_view letters) {
  std::string result(name);
  std::ranges::replace(result, '?', letters[index_of(type) - index_of(DType::float32)]);
  return result;
}

std::vector<Finding> diagnose() {
  const BlockingScope blocking;
  std::vector<Finding> findings = runtime::diagnose_drivers();
  std::ranges::copy(engine::device::diagnose_cuda_libraries(), std::back_inserter(findings));
  findings.push_back(
      driver::try_opening("OpenBLAS", [] { return engine::host::OpenBlas::lapack().path(); }));
  return findings;
}

}  // namespace hetra
