#pragma once

#include <initializer_list>
#include <string_view>

namespace hetra::engine::codegen {

struct KernelFile {
  std::string_view name;
  std::string_view text;
};

/// The files of the folder kernels/, embedded by the build.
extern const std::initializer_list<KernelFile> kKernelFiles;

/// The text of one of them, such as "map.cl".
std::string_view kernel_file(std::string_view name);

}  // namespace hetra::engine::codegen
