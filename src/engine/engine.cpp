#include "engine/engine.hpp"

#include <algorithm>

#include "base/settings.hpp"
#include "driver/driver.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/user_function.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host_engine.hpp"
#include "engine/observed.hpp"
#include "engine/vendor/clblast.hpp"
#include "engine/vendor/cuda_libraries.hpp"
#include "engine/vendor/openblas.hpp"
#include "engine/vendor/primitives.hpp"
#include "engine/wrapped.hpp"
#include "runtime/devices/registry.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra {
namespace engine {
namespace {

/// An engine, and how to ask for its limits.
struct Implementation {
  Engine engine;
  Limits (*limits)(const Queue& queue);
  SolverLimits (*solver_limits)(DType type) = [](DType) { return SolverLimits{"no library"}; };
  TransformLimits transform_limits = {};
};

void map_on_host(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  (graph.has_calls() ? codegen::map : host::map)(queue, graph, plan);
}

constexpr Implementation kHost{
    {map_on_host, host::reduce, host::scatter_reduce, host::scan, host::sort, host::compact,
     host::matmul, host::solve_small, host::transform, vendor::lapack_solve, host::take},
    host::limits,
    vendor::lapack_limits,
    {.is_general = true}};

/// Runs a primitive of the host as a command of another driver's queue. Earlier commands end first,
/// and later ones are given only after it has returned.
struct InTurn {
  template <auto Engine::* kPrimitive, class... Plan>
  static void run(const Queue& queue, Plan... plan) {
    queue.impl().wait();
    (kHost.engine.*kPrimitive)(runtime::host_queue(), plan...);
  }
};

constexpr Implementation kHostInTurn{
    wrapped<InTurn>(), [](const Queue&) { return kHost.limits(runtime::host_queue()); },
    kHost.solver_limits, kHost.transform_limits};

constexpr Implementation kGenerated{
    .engine = {codegen::map, codegen::reduce, codegen::scatter_reduce, codegen::scan, codegen::sort,
               codegen::compact, codegen::matmul, codegen::solve_small, codegen::transform, nullptr,
               codegen::take},
    .limits = codegen::limits,
    .transform_limits = {.is_general = true}};

constexpr Implementation kWithNvidiaLibraries = [] {
  Implementation with = kGenerated;
  with.engine.matmul = [](const Queue& queue, const ProductPlan& plan) {
    (plan.suits_blas() ? vendor::cublas_matmul : codegen::matmul)(queue, plan);
  };
  with.engine.transform = vendor::cufft_transform;
  with.transform_limits = {.rank = 3, .takes_columns = true};
  with.engine.solve = vendor::cusolver_solve;
  with.solver_limits = vendor::cusolver_limits;
  return with;
}();

constexpr Implementation kWithClblast = [] {
  Implementation with = kGenerated;
  with.engine.matmul = [](const Queue& queue, const ProductPlan& plan) {
    if (!vendor::try_clblast_matmul(queue, plan)) codegen::matmul(queue, plan);
  };
  return with;
}();

const Implementation& implementation_for(const Queue& queue) {
  const driver::Capabilities& capabilities = queue.device().impl().capabilities;
  if (capabilities.is_in_process) return kHost;
  if (uses_host_engine(queue.device())) return kHostInTurn;
  return capabilities.libraries == driver::Libraries::nvidia ? kWithNvidiaLibraries : kWithClblast;
}

}  // namespace

bool uses_host_engine(Device device) {
  const driver::Device& impl = device.impl();
  if (impl.capabilities.is_in_process) return true;
  // Only its driver knows the cores of a sub-device. A CPU with no shared memory may be elsewhere.
  if (!impl.info.has_aspect_cpu || impl.parent != nullptr || !impl.info.offers(UsmKind::shared)) {
    return false;
  }
  static const bool kWantsKernels = number_setting("HETRA_CPU_KERNELS", 0).value_or(0) != 0;
  return !kWantsKernels;
}

const Engine& unobserved_engine(const Queue& queue) { return implementation_for(queue).engine; }

const Engine& engine_for(const Queue& queue) {
  const bool is_observed = Transcription::active != nullptr || runtime::is_profiling();
  return is_observed ? kObservedEngine : unobserved_engine(queue);
}

void check_function(const Queue& queue, expr::FunctionId function) {
  const bool is_in_turn = &implementation_for(queue) == &kHostInTurn;
  codegen::check_function(is_in_turn ? runtime::host_queue() : queue, function);
}

bool multiplies_halves(const Queue& queue) {
  return &implementation_for(queue) == &kWithNvidiaLibraries;
}

TransformLimits transform_limits(const Queue& queue) {
  return implementation_for(queue).transform_limits;
}

bool can_solve(const Queue& queue, Routine routine) {
  return unobserved_engine(queue).solve != nullptr &&
         (routine != Routine::geev || solver_limits(queue, DType::complex64).has_geev);
}

SolverLimits solver_limits(const Queue& queue, DType type) {
  return implementation_for(queue).solver_limits(type);
}

Limits limits_of(const Queue& queue) { return implementation_for(queue).limits(queue); }

}  // namespace engine

std::vector<Finding> diagnose() {
  const BlockingScope blocking;
  std::vector<Finding> findings = runtime::diagnose_drivers();
  std::ranges::copy(engine::vendor::diagnose_cuda_libraries(), std::back_inserter(findings));
  std::ranges::copy(engine::vendor::diagnose_clblast(), std::back_inserter(findings));
  findings.push_back(
      driver::try_opening("OpenBLAS", [] { return engine::vendor::OpenBlas::lapack().path(); }));
  return findings;
}

}  // namespace hetra
