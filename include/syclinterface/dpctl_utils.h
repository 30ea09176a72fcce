#pragma once

/// \file
/// Freeing the strings and arrays that functions return. Do not pass those to `free`.

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/// Frees a string. Null is allowed.
DPCTL_API void DPCTLCString_Delete(__dpctl_take const char* str);

/// Frees an array of `size_t`. Null is allowed.
DPCTL_API void DPCTLSize_t_Array_Delete(__dpctl_take size_t* arr);

/// Frees an array of `int`. Null is allowed.
DPCTL_API void DPCTLInt_Array_Delete(__dpctl_take int* arr);

DPCTL_C_EXTERN_C_END
