#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hetra/error.hpp"

namespace hetra::driver::opencl {

// clang-format off
#define HETRA_OPENCL_FUNCTIONS(X)                                                                \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetExtensionFunctionAddressForPlatform)           \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices)                                     \
  X(clCreateContext) X(clGetContextInfo) X(clRetainContext) X(clReleaseContext)                  \
  X(clCreateCommandQueue) X(clGetCommandQueueInfo) X(clRetainCommandQueue)                       \
  X(clReleaseCommandQueue) X(clFlush) X(clFinish)                                                \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clEnqueueNDRangeKernel)       \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clRetainEvent)               \
  X(clReleaseEvent)                                                                              \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                        \
  X(clSetKernelArgSVMPointer)                                                                    \
  X(clCreateBuffer) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clReleaseMemObject)       \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL)             \
  X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo)                     \
  X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram)                                \
  X(clCreateKernel) X(clGetKernelInfo) X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo)         \
  X(clGetKernelSubGroupInfo) X(clSetKernelArg) X(clSetKernelExecInfo) X(clReleaseKernel)
// clang-format on

/// The functions of the ICD loader.
struct Api {
  Api();

#define HETRA_DECLARE(name) decltype(&::name) name = nullptr;
  HETRA_OPENCL_FUNCTIONS(HETRA_DECLARE)
#undef HETRA_DECLARE
  /// Null in a loader from before OpenCL 2.2.
  cl_int (*clSetProgramSpecializationConstant)(cl_program, cl_uint, std::size_t,
                                               const void*) = nullptr;

  /// Where the loader is.
  std::string path;
};

const Api& api();

[[noreturn]] void report(cl_int result, std::string_view action, Errc code = Errc::driver,
                         std::string_view log = {});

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
  void operator()(cl_mem handle) const { api().clReleaseMemObject(handle); }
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
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
    function(arguments..., sizeof value, static_cast<void*>(&value), nullptr);
  }
  return value;
}

/// Likewise for an array.
template <class T, class Get, class... Arguments>
std::vector<T> query_list(Get function, Arguments... arguments) {
  std::size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0) return {};
  std::vector<T> values(size /
                        sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a handle.
  function(arguments..., size, static_cast<void*>(values.data()), nullptr);
  return values;
}

/// Calls a function that counts and then lists platforms or devices. Failure means there are none.
template <class Id, class Get, class... Arguments>
std::vector<Id> list_ids(Get function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  if (function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

/// Takes a reference of our own to a handle that was made elsewhere.
template <class Handle>
Owned<Handle> retain(cl_int (*function)(Handle), void* handle) {
  if (handle == nullptr) throw Error(Errc::value, "the native handle is null");
  check(function(static_cast<Handle>(handle)), "adopt a native handle");
  return Owned<Handle>(static_cast<Handle>(handle));
}

}  // namespace hetra::driver::opencl
