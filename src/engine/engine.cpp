#include "engine/engine.hpp"

#include <algorithm>
#include <limits>

#include "driver/driver.hpp"
#include "engine/device/cuda_libraries.hpp"
#include "engine/host/openblas.hpp"
#include "runtime/registry.hpp"

namespace hetra {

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
