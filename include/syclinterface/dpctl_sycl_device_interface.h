#pragma once

/// \file
/// Devices: getting one, asking what it can do, and splitting it.
///
/// A function that takes `res_len` returns a list and stores its length there. If the list is
/// empty, or the call fails, it returns null and stores zero.
///
/// \code
/// DPCTLSyclDeviceRef device = DPCTLDevice_Create();
/// const char* name = DPCTLDevice_GetName(device);
/// printf("%s has %u compute units\n", name, DPCTLDevice_GetMaxComputeUnits(device));
/// DPCTLCString_Delete(name);
/// DPCTLDevice_Delete(device);
/// \endcode

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns the default device: the one that `HETRA_DEVICE` names, or else the best.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Create(void);

/// Returns the best device that the selector accepts, or null if there is none.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef
DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef);

/// Returns another handle to the same device.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef DRef);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLDevice_Delete(__dpctl_take DPCTLSyclDeviceRef DRef);

/// Returns whether the two handles are of the same device.
DPCTL_API bool DPCTLDevice_AreEq(DPCTLSyclDeviceRef DRef1, DPCTLSyclDeviceRef DRef2);

/// Returns a hash that is equal for all handles of one device.
DPCTL_API size_t DPCTLDevice_Hash(DPCTLSyclDeviceRef DRef);

/// Returns the device's platform.
/// Free it with DPCTLPlatform_Delete().
DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef DRef);

/// Returns whether the device has an aspect, such as `fp64`.
DPCTL_API bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef DRef, DPCTLSyclAspectType AT);

/// Returns whether the device is a CPU.
DPCTL_API bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef DRef);

/// Returns whether the device is a GPU.
DPCTL_API bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef DRef);

/// Returns whether the device is an accelerator, which is neither a CPU nor a GPU.
DPCTL_API bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef DRef);

/// Returns whether kernels for the device can be built from OpenCL C.
DPCTL_API bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef DRef);

/// Returns whether kernels for the device can be built from SPIR-V.
DPCTL_API bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef DRef);

/// Returns false, since hetra is not a SYCL compiler.
DPCTL_API bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef DRef);

/// Splits the device into as many parts of `count` compute units as fit. Returns null if it cannot
/// be split so.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef DRef, size_t count);

/// Splits the device into `ncounts` parts, of which part `i` has `counts[i]` compute units. Returns
/// null if it cannot be split so.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef DRef, const size_t* counts, size_t ncounts);

/// Splits the device into a part for each NUMA node, or for each cache of one level. Returns null
/// if it cannot be split so.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(
    DPCTLSyclDeviceRef DRef, DPCTLPartitionAffinityDomainType PartAffDomTy);

/// Returns the device that a sub-device was split from, or null for any other.
/// Free it with DPCTLDevice_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef DRef);

/// Returns null, since no device is a component of another.
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef DRef);

/// Returns an empty list, since no device is composite.
/// Free it with DPCTLDeviceVector_Delete().
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef DRef);

/// Returns whether kernels on `DRef` could use the device memory of `PDRef`, in the way that `PT`
/// says. Only CUDA's GPUs can be peers.
DPCTL_API bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef,
                                         DPCTLPeerAccessType PT);

/// Lets kernels on `DRef` use the device memory of `PDRef`. Fails unless
/// DPCTLDevice_CanAccessPeer() is true.
DPCTL_API void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef);

/// Undoes DPCTLDevice_EnablePeerAccess().
DPCTL_API void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef);

/// Returns the back end that drives the device.
DPCTL_API DPCTLSyclBackendType DPCTLDevice_GetBackend(DPCTLSyclDeviceRef DRef);

/// Returns whether the device is a CPU, a GPU or something else.
DPCTL_API DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef DRef);

/// Returns the device's name.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDevice_GetName(DPCTLSyclDeviceRef DRef);

/// Returns the device's maker.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDevice_GetVendor(DPCTLSyclDeviceRef DRef);

/// Returns the PCI or Khronos number of the device's maker.
DPCTL_API uint32_t DPCTLDevice_GetVendorId(DPCTLSyclDeviceRef DRef);

/// Returns the version of the device, in its back end's terms.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDevice_GetVersion(DPCTLSyclDeviceRef DRef);

/// Returns the version of the back end's interface.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDevice_GetBackendVersion(DPCTLSyclDeviceRef DRef);

/// Returns the version of the device's driver.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLDevice_GetDriverVersion(DPCTLSyclDeviceRef DRef);

/// Returns whether the device takes work.
DPCTL_API bool DPCTLDevice_IsAvailable(DPCTLSyclDeviceRef DRef);

/// Returns the number of cores or multiprocessors.
DPCTL_API uint32_t DPCTLDevice_GetMaxComputeUnits(DPCTLSyclDeviceRef DRef);

/// Returns the highest clock rate, in MHz; 0 if it is unknown.
DPCTL_API uint32_t DPCTLDevice_GetMaxClockFrequency(DPCTLSyclDeviceRef DRef);

/// Returns the size of a pointer, in bits.
DPCTL_API uint32_t DPCTLDevice_GetAddressBits(DPCTLSyclDeviceRef DRef);

/// Returns the step of the clock that times events, in nanoseconds.
DPCTL_API size_t DPCTLDevice_GetProfilingTimerResolution(DPCTLSyclDeviceRef DRef);

/// Returns the most dimensions of a range.
DPCTL_API uint32_t DPCTLDevice_GetMaxWorkItemDims(DPCTLSyclDeviceRef DRef);

/// Returns the most work-items in one work-group.
DPCTL_API size_t DPCTLDevice_GetMaxWorkGroupSize(DPCTLSyclDeviceRef DRef);

/// Returns the most sub-groups in one work-group.
DPCTL_API uint32_t DPCTLDevice_GetMaxNumSubGroups(DPCTLSyclDeviceRef DRef);

/// Returns whether the sub-groups of a work-group make progress independently.
DPCTL_API bool DPCTLDevice_GetSubGroupIndependentForwardProgress(DPCTLSyclDeviceRef DRef);

/// Returns the most bytes of arguments to one kernel.
DPCTL_API size_t DPCTLDevice_GetMaxParameterSize(DPCTLSyclDeviceRef DRef);

/// Returns the size of the device's memory, in bytes.
DPCTL_API uint64_t DPCTLDevice_GetGlobalMemSize(DPCTLSyclDeviceRef DRef);

/// Returns the largest allocation, in bytes.
DPCTL_API uint64_t DPCTLDevice_GetMaxMemAllocSize(DPCTLSyclDeviceRef DRef);

/// Returns the alignment of a buffer, in bits.
DPCTL_API uint32_t DPCTLDevice_GetMemBaseAddrAlign(DPCTLSyclDeviceRef DRef);

/// Returns whether the memory is known to correct errors.
DPCTL_API bool DPCTLDevice_GetErrorCorrectionSupport(DPCTLSyclDeviceRef DRef);

/// Returns how the memory is cached.
DPCTL_API DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef DRef);

/// Returns the size of the last-level cache, in bytes.
DPCTL_API uint64_t DPCTLDevice_GetGlobalMemCacheSize(DPCTLSyclDeviceRef DRef);

/// Returns the size of a cache line, in bytes.
DPCTL_API uint32_t DPCTLDevice_GetGlobalMemCacheLineSize(DPCTLSyclDeviceRef DRef);

/// Returns whether local memory is dedicated or part of the global memory.
DPCTL_API DPCTLLocalMemType DPCTLDevice_GetLocalMemType(DPCTLSyclDeviceRef DRef);

/// Returns the size of a work-group's local memory, in bytes.
DPCTL_API uint64_t DPCTLDevice_GetLocalMemSize(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of char.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthChar(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of short.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthShort(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of int.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthInt(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of long.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthLong(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of float.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthFloat(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of double; 0 without the type.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthDouble(DPCTLSyclDeviceRef DRef);

/// Returns the best length of a vector of half; 0 without the type.
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthHalf(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of char in a vector register.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthChar(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of short in a vector register.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthShort(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of int in a vector register.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthInt(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of long in a vector register.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthLong(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of float in a vector register.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthFloat(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of double in a vector register; 0 without the type.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthDouble(DPCTLSyclDeviceRef DRef);

/// Returns the lanes of half in a vector register; 0 without the type.
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthHalf(DPCTLSyclDeviceRef DRef);

/// Returns the most parts that the device can be split into.
DPCTL_API uint32_t DPCTLDevice_GetPartitionMaxSubDevices(DPCTLSyclDeviceRef DRef);

/// Returns how this sub-device was made.
DPCTL_API DPCTLPartitionPropertyType DPCTLDevice_GetPartitionTypeProperty(DPCTLSyclDeviceRef DRef);

/// Returns the domain by which this sub-device was made.
DPCTL_API DPCTLPartitionAffinityDomainType
DPCTLDevice_GetPartitionTypeAffinityDomain(DPCTLSyclDeviceRef DRef);

/// Returns the most images that a kernel reads.
DPCTL_API uint32_t DPCTLDevice_GetMaxReadImageArgs(DPCTLSyclDeviceRef DRef);

/// Returns the most images that a kernel writes.
DPCTL_API uint32_t DPCTLDevice_GetMaxWriteImageArgs(DPCTLSyclDeviceRef DRef);

/// Returns the most samplers in a kernel.
DPCTL_API uint32_t DPCTLDevice_GetMaxSamplers(DPCTLSyclDeviceRef DRef);

/// Returns the most pixels in an image made from a buffer.
DPCTL_API size_t DPCTLDevice_GetImageMaxBufferSize(DPCTLSyclDeviceRef DRef);

/// Returns the greatest width of a 2-D image.
DPCTL_API size_t DPCTLDevice_GetImage2dMaxWidth(DPCTLSyclDeviceRef DRef);

/// Returns the greatest height of a 2-D image.
DPCTL_API size_t DPCTLDevice_GetImage2dMaxHeight(DPCTLSyclDeviceRef DRef);

/// Returns the greatest width of a 3-D image.
DPCTL_API size_t DPCTLDevice_GetImage3dMaxWidth(DPCTLSyclDeviceRef DRef);

/// Returns the greatest height of a 3-D image.
DPCTL_API size_t DPCTLDevice_GetImage3dMaxHeight(DPCTLSyclDeviceRef DRef);

/// Returns the greatest depth of a 3-D image.
DPCTL_API size_t DPCTLDevice_GetImage3dMaxDepth(DPCTLSyclDeviceRef DRef);

/// Returns one number: the largest work-group of a range with one dimension.
/// Free it with DPCTLSize_t_Array_Delete().
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef DRef);

/// Returns two numbers: the largest work-group along each of two dimensions, the fastest last.
/// Free it with DPCTLSize_t_Array_Delete().
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef DRef);

/// Returns three numbers: the largest work-group along each of three dimensions, the fastest last.
/// Free it with DPCTLSize_t_Array_Delete().
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef DRef);

/// Returns the sizes that a sub-group can have.
/// Free it with DPCTLSize_t_Array_Delete().
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef DRef,
                                                            size_t* res_len);

/// Returns what float16 arithmetic offers, as #DPCTLFPConfigType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetHalfFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);

/// Returns what float32 arithmetic offers, as #DPCTLFPConfigType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetSingleFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);

/// Returns what float64 arithmetic offers, as #DPCTLFPConfigType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetDoubleFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);

/// Returns the orders that atomic operations can have, as #DPCTLMemoryOrderType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicMemoryOrderCapabilities(DPCTLSyclDeviceRef DRef,
                                                                         size_t* res_len);

/// Returns the scopes that atomic operations can have, as #DPCTLMemoryScopeType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicMemoryScopeCapabilities(DPCTLSyclDeviceRef DRef,
                                                                         size_t* res_len);

/// Returns the orders that fences can have, as #DPCTLMemoryOrderType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicFenceOrderCapabilities(DPCTLSyclDeviceRef DRef,
                                                                        size_t* res_len);

/// Returns the scopes that fences can have, as #DPCTLMemoryScopeType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicFenceScopeCapabilities(DPCTLSyclDeviceRef DRef,
                                                                        size_t* res_len);

/// Returns the ways in which the device can be split, as #DPCTLPartitionPropertyType values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetPartitionProperties(DPCTLSyclDeviceRef DRef,
                                                               size_t* res_len);

/// Returns the domains by which the device can be split, as #DPCTLPartitionAffinityDomainType
/// values.
/// Free it with DPCTLInt_Array_Delete().
DPCTL_API __dpctl_give int* DPCTLDevice_GetPartitionAffinityDomains(DPCTLSyclDeviceRef DRef,
                                                                    size_t* res_len);

DPCTL_C_EXTERN_C_END
