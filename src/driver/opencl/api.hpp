#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace hetra::driver::opencl {

// clang-format off
#define HETRA_OPENCL_FUNCTIONS(X)                                                                \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetExtensionFunctionAddressForPlatform)           \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext)                    \
  X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clFlush) X(clFinish)                        \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clEnqueueNDRangeKernel)       \
  X(clWaitForEvents) X(clGetEventInfo) X(clReleaseEvent)                                         \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clSetKernelArgSVMPointer)                   \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)                    \
  X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram)                               \
  X(clCreateKernel) X(clSetKernelArg) X(clReleaseKernel)
// clang-format on

/// The functions of the ICD loader.
struct Api {
  Api();

#define HETRA_DECLARE(name) decltype(&::name) name = nullptr;
  HETRA_OPENCL_FUNCTIONS(HETRA_DECLARE)
#undef HETRA_DECLARE
};

const Api& api();

[[noreturn]] void report(cl_int result, const char* action);

/// Throws unless `result` is success. `action` completes "OpenCL could not ...".
inline void check(cl_int result, const char* action) {
  if (result != CL_SUCCESS) [[unlikely]] {
    report(result, action);
  }
}

struct Release {
  void operator()(cl_context handle) const { api().clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { api().clReleaseCommandQueue(handle); }
  void operator()(cl_event handle) const { api().clReleaseEvent(handle); }
  void operator()(cl_program handle) const { api().clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { api().clReleaseKernel(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a `clCreate...` function, supplying and checking its last argument.
template <class Create, class... Arguments>
auto create(const char* action, Create function, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  const auto handle = function(arguments..., &result);
  check(result, action);
  return Owned<std::remove_const_t<decltype(handle)>>(handle);
}

/// Calls a `clGet...Info` function for a string or a fixed-size value. What the driver does not
/// know is empty or zero.
template <class T, class Get, class... Arguments>
T query(Get function, Arguments... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS) return value;
    value.resize(size);
    function(arguments..., size, value.data(), nullptr);
    value.erase(value.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  } else {
    function(arguments..., sizeof value, &value, nullptr);
  }
  return value;
}

}  // namespace hetra::driver::opencl
