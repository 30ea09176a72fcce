#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "driver/driver.hpp"
#include "driver/opencl/api.hpp"

namespace hetra::driver::opencl {

inline constexpr std::string_view kUsmExtension = "cl_intel_unified_shared_memory";

/// A platform's pointer-based memory: Intel's USM extension where its devices have it, else SVM.
/// Coarse-grained SVM gives device memory only; fine-grained SVM gives all three kinds.
class Usm {
 public:
  Usm(cl_platform_id platform, bool has_extension);

  /// Sets the `has_aspect_usm_...` fields.
  void describe(cl_device_id device, DeviceInfo& info) const;
  bool is_svm() const { return device_alloc_ == nullptr; }

  /// Null if there is no memory left.
  void* allocate(cl_context context, const Device& device, UsmKind kind, std::size_t bytes) const;
  void free(cl_context context, void* pointer) const noexcept;
  void copy(cl_command_queue queue, void* target, const void* source, std::size_t bytes,
            cl_event* done) const;
  void fill(cl_command_queue queue, void* target, std::size_t bytes,
            std::span<const std::byte> pattern, cl_event* done) const;
  void prefetch(cl_command_queue queue, const void* shared, std::size_t bytes) const;
  cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) const {
    return set_argument_(kernel, index, pointer);
  }

 private:
  // Spelled out because the names of these types differ between releases of the headers.
  using Allocate = void* (*)(cl_context, cl_device_id, const cl_ulong*, std::size_t, cl_uint,
                             cl_int*);
  Allocate device_alloc_ = nullptr;
  Allocate shared_alloc_ = nullptr;
  void* (*host_alloc_)(cl_context, const cl_ulong*, std::size_t, cl_uint, cl_int*) = nullptr;
  cl_int (*free_)(cl_context, void*) = nullptr;
  cl_int (*migrate_)(cl_command_queue, const void*, std::size_t, cl_mem_migration_flags, cl_uint,
                     const cl_event*, cl_event*) = nullptr;
  // The extension's versions of these three have the same signatures as SVM's.
  decltype(&clEnqueueSVMMemcpy) copy_ = api().clEnqueueSVMMemcpy;
  decltype(&clEnqueueSVMMemFill) fill_ = api().clEnqueueSVMMemFill;
  decltype(&clSetKernelArgSVMPointer) set_argument_ = api().clSetKernelArgSVMPointer;
};

/// Lets a kernel follow pointers that it reads from memory or from a structure, as in SYCL. SVM
/// would need a list of those pointers, so this does nothing for a device without the extension.
void allow_indirect_access(cl_kernel kernel, cl_device_id device);

}  // namespace hetra::driver::opencl
