#pragma once

/// \file
/// Selectors: rules by which DPCTLDevice_CreateFromSelector() chooses a device.
///
/// \code
/// DPCTLSyclDeviceSelectorRef selector = DPCTLFilterSelector_Create("gpu,cpu");
/// DPCTLSyclDeviceRef device = DPCTLDevice_CreateFromSelector(selector);
/// assert(DPCTLDevice_IsGPU(device) || DPCTLDevice_IsCPU(device));
/// DPCTLDevice_Delete(device);
/// DPCTLDeviceSelector_Delete(selector);
/// \endcode

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns a selector of the default device.
/// Free it with DPCTLDeviceSelector_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceSelectorRef DPCTLDefaultSelector_Create(void);

/// Returns a selector of the best CPU.
/// Free it with DPCTLDeviceSelector_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceSelectorRef DPCTLCPUSelector_Create(void);

/// Returns a selector of the best GPU.
/// Free it with DPCTLDeviceSelector_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceSelectorRef DPCTLGPUSelector_Create(void);

/// Returns a selector of the best accelerator.
/// Free it with DPCTLDeviceSelector_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceSelectorRef DPCTLAcceleratorSelector_Create(void);

/// Returns a selector for a filter string such as "opencl:gpu:0" or "cuda,host". It returns null if
/// the string is malformed, but not if no device matches.
/// Free it with DPCTLDeviceSelector_Delete().
DPCTL_API __dpctl_give DPCTLSyclDeviceSelectorRef
DPCTLFilterSelector_Create(const char* filter_str);

/// Frees the handle. Null is allowed.
DPCTL_API void DPCTLDeviceSelector_Delete(__dpctl_take DPCTLSyclDeviceSelectorRef DSRef);

/// Returns how much the selector prefers the device; higher is better. A rejected device, or a
/// failure, gives -1.
DPCTL_API int DPCTLDeviceSelector_Score(DPCTLSyclDeviceSelectorRef DSRef, DPCTLSyclDeviceRef DRef);

DPCTL_C_EXTERN_C_END
