#pragma once

/// \file
/// The handles, and what holds for every function of the C API.
///
/// A function that fails, on a null handle too, returns null, false or zero unless it says
/// otherwise, and hetra_last_error() tells why. No exception leaves it, and any thread may call it.
///
/// Every handle that a function returns is yours, to free with the `Delete` function of its type. A
/// handle that you pass stays yours. An object lives for as long as a handle or another object uses
/// it, so handles may be freed in any order.
///
/// \code
/// DPCTLSyclDeviceSelectorRef selector = DPCTLFilterSelector_Create("abacus");
/// assert(selector == NULL);
/// puts(hetra_last_error());
/// \endcode

#include "Support/DllExport.h"
#include "Support/ExternC.h"
#include "Support/MemOwnershipAttrs.h"
#include "dpctl_data_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// A context: devices of one platform that share memory.
typedef struct DPCTLOpaqueSyclContext* DPCTLSyclContextRef;

/// A device that can run work.
typedef struct DPCTLOpaqueSyclDevice* DPCTLSyclDeviceRef;

/// A rule for choosing a device.
typedef struct DPCTLOpaqueSyclDeviceSelector* DPCTLSyclDeviceSelectorRef;

/// An event: a point in a queue's work.
typedef struct DPCTLOpaqueSyclEvent* DPCTLSyclEventRef;

/// A kernel: a function of a kernel bundle.
typedef struct DPCTLOpaqueSyclKernel* DPCTLSyclKernelRef;

/// A kernel bundle: code that was built for a device.
typedef struct DPCTLOpaqueSyclKernelBundle* DPCTLSyclKernelBundleRef;

/// A platform: the devices of one driver that can share a context.
typedef struct DPCTLOpaqueSyclPlatform* DPCTLSyclPlatformRef;

/// A queue: an ordered stream of work for one device.
typedef struct DPCTLOpaqueSyclQueue* DPCTLSyclQueueRef;

/// The address of unified shared memory. Cast it to a pointer to your elements.
typedef struct DPCTLOpaqueSyclUSM* DPCTLSyclUSMRef;

/// Returns why this thread's last call failed, or an empty string if it did not. A `Delete`
/// function does not count as a call. Do not free the text, which is valid until the thread's next
/// call.
DPCTL_API const char* hetra_last_error(void);

DPCTL_C_EXTERN_C_END
