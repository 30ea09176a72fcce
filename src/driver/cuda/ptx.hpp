#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/program.hpp"

namespace hetra::driver::cuda {

/// A kernel that PTX defines.
struct PtxEntry {
  std::string symbol;
  /// As in the source, such as "scale<float>"; the symbol if that names several kernels.
  std::string name;
  Signature signature;
  std::optional<Extents> required_group;
};

/// Drivers before CUDA 12.4 neither list a module's kernels nor tell their parameters.
std::vector<PtxEntry> read_entries(std::string_view ptx);

}  // namespace hetra::driver::cuda
