#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "driver/driver.hpp"
#include "driver/opencl/api.hpp"

namespace hetra::driver::opencl {

class OpenClKernel final : public Kernel {
 public:
  OpenClKernel(cl_program program, const char* name)
      : handle_(create("find a kernel", api().clCreateKernel, program, name)) {}
  NativeHandle native() const override { return handle_.get(); }

  /// A cl_kernel holds its arguments, so only one thread at a time may set them and enqueue it.
  std::mutex mutex;

 private:
  Owned<cl_kernel> handle_;
};

// These do for a cl_context what driver::Context asks.

const char* generated_options(const Device& device);
std::string compile_generated(cl_context context, Device& device, const std::string& source);
std::unique_ptr<Kernel> load_generated(cl_context context, Device& device,
                                       const std::string& binary, const char* name);

std::unique_ptr<Program> build_program(cl_context context, const KernelSource& source,
                                       std::span<const cl_device_id> devices, BundleState state);
std::unique_ptr<Program> link_programs(cl_context context, std::span<Program* const> objects,
                                       std::span<const cl_device_id> devices,
                                       std::string_view options);
Adopted<Program> wrap_program(Owned<cl_program> program);

}  // namespace hetra::driver::opencl
