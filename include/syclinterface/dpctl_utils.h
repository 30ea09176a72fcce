#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_API void DPCTLCString_Delete(__dpctl_take const char* str);
DPCTL_API void DPCTLSize_t_Array_Delete(__dpctl_take size_t* arr);
DPCTL_API void DPCTLInt_Array_Delete(__dpctl_take int* arr);

DPCTL_C_EXTERN_C_END
