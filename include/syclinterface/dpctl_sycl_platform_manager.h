#pragma once

/// \file
/// Lists of platforms, and a platform's description as text.

#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Platform)

/// Returns the platform's name and version. With `verbosity` 1 the text also has its vendor, back
/// end and number of devices, and with 2 each device too.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef PRef,
                                                            size_t verbosity);

/// Prints the text of DPCTLPlatformMgr_GetInfo() on the standard output.
DPCTL_API void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef PRef, size_t verbosity);

DPCTL_C_EXTERN_C_END
