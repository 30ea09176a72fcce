#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// hetra is not built with DPC++, so this gives "hetra" and its own version.
DPCTL_API __dpctl_give const char* DPCTLService_GetDPCPPVersion(void);

/// From now on each failure is also appended to `<log_dir>/<app_name>.log`, or with no folder to
/// the standard error stream.
DPCTL_API void DPCTLService_InitLogger(const char* app_name, const char* log_dir);
DPCTL_API void DPCTLService_ShutdownLogger(void);

DPCTL_C_EXTERN_C_END
