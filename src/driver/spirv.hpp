#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "driver/program.hpp"
#include "hetra/spirv.hpp"

namespace hetra::driver {

/// What a SPIR-V module declares, which drivers do not tell.
struct SpirvModule {
  /// Throws a `value` error unless the module's header and the instructions read here are sound.
  explicit SpirvModule(std::string_view bytes);

  /// By kernel name.
  std::map<std::string, Signature, std::less<>> signatures;
  std::vector<SpecializationInfo> constants;
};

}  // namespace hetra::driver
