#include "engine/codegen/kernel_files.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hetra::engine::codegen {

std::string_view kernel_file(std::string_view name) {
  const auto* file = std::ranges::find(kKernelFiles, name, &KernelFile::name);
  if (file == kKernelFiles.end()) fail(Errc::compilation, "hetra has no kernel file ", name);
  return file->text;
}

}  // namespace hetra::engine::codegen
