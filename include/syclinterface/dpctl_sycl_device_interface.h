#pragma once

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// The default device.
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Create(void);
DPCTL_API __dpctl_give DPCTLSyclDeviceRef
DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef DSRef);
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef DRef);
DPCTL_API void DPCTLDevice_Delete(__dpctl_take DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_AreEq(DPCTLSyclDeviceRef DRef1, DPCTLSyclDeviceRef DRef2);
DPCTL_API size_t DPCTLDevice_Hash(DPCTLSyclDeviceRef DRef);

DPCTL_API __dpctl_give DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef DRef, DPCTLSyclAspectType AT);
DPCTL_API bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef DRef);

/// As many sub-devices of `count` compute units as fit.
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef DRef, size_t count);
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef DRef, const size_t* counts, size_t ncounts);
DPCTL_API __dpctl_give DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(
    DPCTLSyclDeviceRef DRef, DPCTLPartitionAffinityDomainType PartAffDomTy);
/// Null for a root device.
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef DRef);

// No device is composite or a component, so these give null and an empty list.
DPCTL_API __dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give DPCTLDeviceVectorRef
DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef DRef);

// Whether, and that, kernels on `DRef` use the device memory of `PDRef`.
DPCTL_API bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef,
                                         DPCTLPeerAccessType PT);
DPCTL_API void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef);
DPCTL_API void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef DRef, DPCTLSyclDeviceRef PDRef);

// The descriptors. `hetra/device_info.def` describes each.

DPCTL_API DPCTLSyclBackendType DPCTLDevice_GetBackend(DPCTLSyclDeviceRef DRef);
DPCTL_API DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give const char* DPCTLDevice_GetName(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give const char* DPCTLDevice_GetVendor(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetVendorId(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give const char* DPCTLDevice_GetVersion(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give const char* DPCTLDevice_GetBackendVersion(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give const char* DPCTLDevice_GetDriverVersion(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_IsAvailable(DPCTLSyclDeviceRef DRef);

DPCTL_API uint32_t DPCTLDevice_GetMaxComputeUnits(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetMaxClockFrequency(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetAddressBits(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetProfilingTimerResolution(DPCTLSyclDeviceRef DRef);

DPCTL_API uint32_t DPCTLDevice_GetMaxWorkItemDims(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetMaxWorkGroupSize(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetMaxNumSubGroups(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_GetSubGroupIndependentForwardProgress(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetMaxParameterSize(DPCTLSyclDeviceRef DRef);

DPCTL_API uint64_t DPCTLDevice_GetGlobalMemSize(DPCTLSyclDeviceRef DRef);
DPCTL_API uint64_t DPCTLDevice_GetMaxMemAllocSize(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetMemBaseAddrAlign(DPCTLSyclDeviceRef DRef);
DPCTL_API bool DPCTLDevice_GetErrorCorrectionSupport(DPCTLSyclDeviceRef DRef);
DPCTL_API DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef DRef);
DPCTL_API uint64_t DPCTLDevice_GetGlobalMemCacheSize(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetGlobalMemCacheLineSize(DPCTLSyclDeviceRef DRef);
DPCTL_API DPCTLLocalMemType DPCTLDevice_GetLocalMemType(DPCTLSyclDeviceRef DRef);
DPCTL_API uint64_t DPCTLDevice_GetLocalMemSize(DPCTLSyclDeviceRef DRef);

DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthChar(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthShort(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthInt(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthLong(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthFloat(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthDouble(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetPreferredVectorWidthHalf(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthChar(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthShort(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthInt(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthLong(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthFloat(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthDouble(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetNativeVectorWidthHalf(DPCTLSyclDeviceRef DRef);

DPCTL_API uint32_t DPCTLDevice_GetPartitionMaxSubDevices(DPCTLSyclDeviceRef DRef);
DPCTL_API DPCTLPartitionPropertyType DPCTLDevice_GetPartitionTypeProperty(DPCTLSyclDeviceRef DRef);
DPCTL_API DPCTLPartitionAffinityDomainType
DPCTLDevice_GetPartitionTypeAffinityDomain(DPCTLSyclDeviceRef DRef);

DPCTL_API uint32_t DPCTLDevice_GetMaxReadImageArgs(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetMaxWriteImageArgs(DPCTLSyclDeviceRef DRef);
DPCTL_API uint32_t DPCTLDevice_GetMaxSamplers(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImageMaxBufferSize(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImage2dMaxWidth(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImage2dMaxHeight(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImage3dMaxWidth(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImage3dMaxHeight(DPCTLSyclDeviceRef DRef);
DPCTL_API size_t DPCTLDevice_GetImage3dMaxDepth(DPCTLSyclDeviceRef DRef);

// The largest work-group along each of one, two or three dimensions, the fastest last.
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef DRef);
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef DRef);

// Lists, whose length goes to `res_len`. An `int` is a value of the matching enumeration.
DPCTL_API __dpctl_give size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef DRef,
                                                            size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetHalfFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetSingleFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetDoubleFPConfig(DPCTLSyclDeviceRef DRef, size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicMemoryOrderCapabilities(DPCTLSyclDeviceRef DRef,
                                                                         size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicMemoryScopeCapabilities(DPCTLSyclDeviceRef DRef,
                                                                         size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicFenceOrderCapabilities(DPCTLSyclDeviceRef DRef,
                                                                        size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetAtomicFenceScopeCapabilities(DPCTLSyclDeviceRef DRef,
                                                                        size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetPartitionProperties(DPCTLSyclDeviceRef DRef,
                                                               size_t* res_len);
DPCTL_API __dpctl_give int* DPCTLDevice_GetPartitionAffinityDomains(DPCTLSyclDeviceRef DRef,
                                                                    size_t* res_len);

DPCTL_C_EXTERN_C_END
