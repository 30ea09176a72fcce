#pragma once

#include <memory>
#include <span>
#include <string>

#include "driver/cuda/device.hpp"

namespace hetra::driver::cuda {

using Module = Held<CUmod_st, &Api::cuModuleUnload>;

class CudaKernel final : public Kernel {
 public:
  CudaKernel(std::shared_ptr<Module> module, const char* symbol);

  int attribute(int name) const;
  NativeHandle native() const override { return function; }

  const std::shared_ptr<Module> module;
  CUfunc_st* const function;
  const std::size_t most_threads;
  std::optional<Extents> required_group;
};

// These do for a GPU what driver::Context asks.

std::unique_ptr<Kernel> load_generated(CudaDevice& device, const std::string& binary,
                                       const char* name);
std::unique_ptr<Program> build_program(CudaDevice& device, const KernelSource& source,
                                       BundleState state);
std::unique_ptr<Program> link_programs(CudaDevice& device, std::span<Program* const> objects,
                                       std::string_view options);

}  // namespace hetra::driver::cuda
