#include "engine/host/targets.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "engine/host/loops.hpp"

namespace hetra::engine::host {
namespace {

constexpr auto kLimits = std::to_array<Named<std::int64_t>>({
    {"avx512", HWY_AVX3},
    {"avx2", HWY_AVX2},
    {"sse4", HWY_SSE4},
    {"baseline", HWY_STATIC_TARGET},
});

bool limit_isa() {
  const auto setting = text_setting("HETRA_HOST_ISA");
  if (!setting) return false;
  const std::string name = lower_case(trim(*setting));
  const auto* limit = std::ranges::find(kLimits, name, &Named<std::int64_t>::name);
  if (limit == kLimits.end()) {
    fail(Errc::value, "HETRA_HOST_ISA is '", *setting,
         "'; set it to avx512, avx2, sse4 or baseline, or unset it");
  }
  hwy::DisableTargets(limit->value - 1);  // Better targets have lower bits.
  return true;
}

}  // namespace

void apply_isa_setting() { [[maybe_unused]] static const bool limited = limit_isa(); }

}  // namespace hetra::engine::host
