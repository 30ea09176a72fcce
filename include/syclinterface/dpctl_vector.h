#pragma once

/// \file
/// Lists of devices, events and platforms.

#include "dpctl_sycl_types.h"

/// Declares a list of handles and its functions, for `EL` of `Device`, `Event` or `Platform`.
#define DPCTL_DECLARE_VECTOR(EL)                                                               \
  /** A list that holds its own copies of the handles. */                                      \
  typedef struct DPCTL##EL##Vector* DPCTL##EL##VectorRef;                                      \
  /** Returns an empty list, to free with its `Delete` function. */                            \
  DPCTL_API __dpctl_give DPCTL##EL##VectorRef DPCTL##EL##Vector_Create(void);                  \
  /** Returns a list of copies of `len` handles, to free with its `Delete` function. */        \
  DPCTL_API __dpctl_give DPCTL##EL##VectorRef DPCTL##EL##Vector_CreateFromArray(               \
      size_t len, DPCTLSycl##EL##Ref* elems);                                                  \
  /** Frees the list and its handles. Null is allowed. */                                      \
  DPCTL_API void DPCTL##EL##Vector_Delete(__dpctl_take DPCTL##EL##VectorRef VRef);             \
  /** Empties the list. */                                                                     \
  DPCTL_API void DPCTL##EL##Vector_Clear(DPCTL##EL##VectorRef VRef);                           \
  /** Returns the number of handles in the list. */                                            \
  DPCTL_API size_t DPCTL##EL##Vector_Size(DPCTL##EL##VectorRef VRef);                          \
  /** Returns a copy of a handle, for you to free, or null if `index` is past the end. */      \
  DPCTL_API __dpctl_give DPCTLSycl##EL##Ref DPCTL##EL##Vector_GetAt(DPCTL##EL##VectorRef VRef, \
                                                                    size_t index);
