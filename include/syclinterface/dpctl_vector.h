#pragma once

#include "dpctl_sycl_types.h"

/// Declares a list of handles. It holds copies of those given to it, and `GetAt` gives a copy.
#define DPCTL_DECLARE_VECTOR(EL)                                                               \
  typedef struct DPCTL##EL##Vector* DPCTL##EL##VectorRef;                                      \
  DPCTL_API __dpctl_give DPCTL##EL##VectorRef DPCTL##EL##Vector_Create(void);                  \
  DPCTL_API __dpctl_give DPCTL##EL##VectorRef DPCTL##EL##Vector_CreateFromArray(               \
      size_t len, DPCTLSycl##EL##Ref* elems);                                                  \
  DPCTL_API void DPCTL##EL##Vector_Delete(__dpctl_take DPCTL##EL##VectorRef VRef);             \
  DPCTL_API void DPCTL##EL##Vector_Clear(DPCTL##EL##VectorRef VRef);                           \
  DPCTL_API size_t DPCTL##EL##Vector_Size(DPCTL##EL##VectorRef VRef);                          \
  DPCTL_API __dpctl_give DPCTLSycl##EL##Ref DPCTL##EL##Vector_GetAt(DPCTL##EL##VectorRef VRef, \
                                                                    size_t index);
