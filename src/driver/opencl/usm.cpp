#include "driver/opencl/usm.hpp"

#include <CL/cl_ext.h>

#include "base/text.hpp"
#include "driver/opencl/device.hpp"

namespace hetra::driver::opencl {

Usm::Usm(cl_platform_id platform, bool has_extension) {
  if (!has_extension) return;
  const auto find = [&]<class Function>(const char* name, Function& function) {
    function =
        reinterpret_cast<Function>(api().clGetExtensionFunctionAddressForPlatform(platform, name));
  };
  const auto require = [&](const char* name, auto& function) {
    find(name, function);
    if (function == nullptr) fail(Errc::driver, "the driver lacks ", name, "; update it");
  };
  require("clDeviceMemAllocINTEL", device_alloc_);
  require("clSharedMemAllocINTEL", shared_alloc_);
  require("clHostMemAllocINTEL", host_alloc_);
  require("clMemFreeINTEL", free_);
  require("clEnqueueMemcpyINTEL", copy_);
  require("clSetKernelArgMemPointerINTEL", set_argument_);
  require("clEnqueueMemFillINTEL", fill_);
  find("clEnqueueMigrateMemINTEL", migrate_);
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
  info.has_aspect_usm_system_allocations =
      offers(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);

  const auto shares_atomics = [&](cl_device_info usm_name) {
    return is_svm() ? has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_ATOMICS)
                    : has(usm_name, CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
  };
  info.has_aspect_usm_atomic_shared_allocations =
      shares_atomics(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  info.has_aspect_usm_atomic_host_allocations =
      shares_atomics(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
}

void* Usm::allocate(cl_context context, const Device& device, UsmKind kind,
                    std::size_t bytes) const {
  if (is_svm()) {
    cl_svm_mem_flags grain = 0;
    if (kind != UsmKind::device) {
      const bool atomics = device.info.has_aspect_usm_atomic_shared_allocations;
      grain = CL_MEM_SVM_FINE_GRAIN_BUFFER | (atomics ? CL_MEM_SVM_ATOMICS : 0);
    }
    // Zero asks for the alignment of the largest OpenCL type, which is at least kAlignment.
    return api().clSVMAlloc(context, CL_MEM_READ_WRITE | grain, bytes, 0);
  }
  if (kind == UsmKind::host) return host_alloc_(context, nullptr, bytes, kAlignment, nullptr);
  const Allocate allocate = kind == UsmKind::device ? device_alloc_ : shared_alloc_;
  return allocate(context, static_cast<cl_device_id>(device.native()), nullptr, bytes, kAlignment,
                  nullptr);
}

void Usm::free(cl_context context, void* pointer) const noexcept {
  if (is_svm()) {
    api().clSVMFree(context, pointer);
  } else {
    free_(context, pointer);
  }
}

void Usm::copy(cl_command_queue queue, void* target, const void* source, std::size_t bytes,
               cl_event* done) const {
  check(copy_(queue, CL_FALSE, target, source, bytes, 0, nullptr, done), "copy memory");
}

void Usm::fill(cl_command_queue queue, void* target, std::size_t bytes,
               std::span<const std::byte> pattern, cl_event* done) const {
  check(fill_(queue, target, pattern.data(), pattern.size(), bytes, 0, nullptr, done),
        "fill memory");
}

void Usm::prefetch(cl_command_queue queue, const void* shared, std::size_t bytes) const {
  // It is only a hint, and a driver with an extension older than 1.2 refuses it for lack of flags.
  if (migrate_ != nullptr) migrate_(queue, shared, bytes, 0, 0, nullptr, nullptr);
}

void allow_indirect_access(cl_kernel kernel, cl_device_id device) {
  if (!has_extension(device, kUsmExtension)) return;
  const cl_bool allowed = CL_TRUE;
  for (const cl_kernel_exec_info kind : {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                         CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
                                         CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL}) {
    check(api().clSetKernelExecInfo(kernel, kind, sizeof allowed, &allowed),
          "let a kernel follow pointers");
  }
}

}  // namespace hetra::driver::opencl
