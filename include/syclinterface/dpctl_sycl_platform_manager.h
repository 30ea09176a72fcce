#pragma once

#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Platform)

/// The name and version; with `verbosity` 1 also the other facts, and with 2 the devices too.
DPCTL_API __dpctl_give const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef PRef,
                                                            size_t verbosity);
/// Prints that text.
DPCTL_API void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef PRef, size_t verbosity);

DPCTL_C_EXTERN_C_END
