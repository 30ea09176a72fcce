#pragma once

/// \file
/// The library's version, and a log of failed calls.

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Returns "hetra", a space and hetra's version, since hetra is not built with DPC++.
/// Free it with DPCTLCString_Delete().
DPCTL_API __dpctl_give const char* DPCTLService_GetDPCPPVersion(void);

/// From now on each failure is also appended to `<log_dir>/<app_name>.log`. If `log_dir` is null or
/// empty, it goes to the standard error stream. Fails if the file cannot be written.
DPCTL_API void DPCTLService_InitLogger(const char* app_name, const char* log_dir);

/// Stops the logging that DPCTLService_InitLogger() began, and closes its file.
DPCTL_API void DPCTLService_ShutdownLogger(void);

DPCTL_C_EXTERN_C_END
