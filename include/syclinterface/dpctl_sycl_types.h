#pragma once

// The handles, and what holds for every function of the C API.
//
// A function that fails, a null handle included, returns null, false or zero unless it says
// otherwise, and `hetra_last_error` tells why. No exception leaves it, and any thread may call it.
// A `Copy` function gives another handle to the same object.

#include "Support/DllExport.h"
#include "Support/ExternC.h"
#include "Support/MemOwnershipAttrs.h"
#include "dpctl_data_types.h"

DPCTL_C_EXTERN_C_BEGIN

typedef struct DPCTLOpaqueSyclContext* DPCTLSyclContextRef;
typedef struct DPCTLOpaqueSyclDevice* DPCTLSyclDeviceRef;
typedef struct DPCTLOpaqueSyclDeviceSelector* DPCTLSyclDeviceSelectorRef;
typedef struct DPCTLOpaqueSyclEvent* DPCTLSyclEventRef;
typedef struct DPCTLOpaqueSyclKernel* DPCTLSyclKernelRef;
typedef struct DPCTLOpaqueSyclKernelBundle* DPCTLSyclKernelBundleRef;
typedef struct DPCTLOpaqueSyclPlatform* DPCTLSyclPlatformRef;
typedef struct DPCTLOpaqueSyclQueue* DPCTLSyclQueueRef;
/// The address of unified shared memory.
typedef struct DPCTLOpaqueSyclUSM* DPCTLSyclUSMRef;

/// Why this thread's last call failed, or an empty string if it did not. Freeing a handle, a string
/// or an array does not count as a call. The text is valid until the thread's next call.
DPCTL_API const char* hetra_last_error(void);

DPCTL_C_EXTERN_C_END
