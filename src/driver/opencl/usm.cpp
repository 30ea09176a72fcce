#include "driver/opencl/usm.hpp"

#include <CL/cl_ext.h>

#include "base/text.hpp"
#include "driver/driver.hpp"

namespace hetra::driver::opencl {

Usm::Usm(cl_platform_id platform, bool has_extension) {
  if (!has_extension) return;
  const auto require = [&]<class Function>(const char* name, Function& function) {
    function =
        reinterpret_cast<Function>(api().clGetExtensionFunctionAddressForPlatform(platform, name));
    if (function == nullptr) fail(Errc::driver, "the driver lacks ", name, "; update it");
  };
  require("clDeviceMemAllocINTEL", device_alloc_);
  require("clSharedMemAllocINTEL", shared_alloc_);
  require("clHostMemAllocINTEL", host_alloc_);
  require("clMemFreeINTEL", free_);
  require("clEnqueueMemcpyINTEL", copy_);
  require("clSetKernelArgMemPointerINTEL", set_argument_);
}

void Usm::describe(cl_device_id device, DeviceInfo& info) const {
  const auto has = [&](cl_device_info name, cl_bitfield bit) {
    return (query<cl_bitfield>(api().clGetDeviceInfo, device, name) & bit) != 0;
  };
  const auto offers = [&](cl_device_info usm_name, cl_bitfield svm_bit) {
    return is_svm() ? has(CL_DEVICE_SVM_CAPABILITIES, svm_bit)
                    : has(usm_name, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
  };
  info.has_aspect_usm_device_allocations =
      offers(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  info.has_aspect_usm_shared_allocations = offers(
      CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  info.has_aspect_usm_host_allocations =
      offers(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
}

void* Usm::allocate(cl_context context, cl_device_id device, UsmKind kind,
                    std::size_t bytes) const {
  if (is_svm()) {
    const cl_svm_mem_flags grain = kind == UsmKind::device ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER;
    // Zero asks for the alignment of the largest OpenCL type, which is at least kAlignment.
    return api().clSVMAlloc(context, CL_MEM_READ_WRITE | grain, bytes, 0);
  }
  if (kind == UsmKind::host) return host_alloc_(context, nullptr, bytes, kAlignment, nullptr);
  const Allocate allocate = kind == UsmKind::device ? device_alloc_ : shared_alloc_;
  return allocate(context, device, nullptr, bytes, kAlignment, nullptr);
}

void Usm::free(cl_context context, void* pointer) const noexcept {
  if (is_svm()) {
    api().clSVMFree(context, pointer);
  } else {
    free_(context, pointer);
  }
}

void Usm::copy(cl_command_queue queue, void* target, const void* source, std::size_t bytes) const {
  check(copy_(queue, CL_FALSE, target, source, bytes, 0, nullptr, nullptr), "copy memory");
}

}  // namespace hetra::driver::opencl
