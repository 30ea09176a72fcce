#pragma once

#include "Support/ExternC.h"

DPCTL_C_EXTERN_C_BEGIN

typedef enum {
  DPCTL_USM_UNKNOWN,
  DPCTL_USM_DEVICE,
  DPCTL_USM_SHARED,
  DPCTL_USM_HOST,
} DPCTLSyclUSMType;

/// Bit masks, disjoint from those of the device types.
typedef enum {
  DPCTL_UNKNOWN_BACKEND = 0,
  DPCTL_CUDA = 1 << 16,
  DPCTL_LEVEL_ZERO = 1 << 17,
  DPCTL_OPENCL = 1 << 18,
  DPCTL_HIP = 1 << 19,
  DPCTL_HOST = 1 << 20,
  DPCTL_ALL_BACKENDS = 31 << 16,
} DPCTLSyclBackendType;

typedef enum {
  DPCTL_UNKNOWN_DEVICE = 0,
  DPCTL_ACCELERATOR = 1,
  DPCTL_AUTOMATIC = 2,
  DPCTL_CPU = 4,
  DPCTL_CUSTOM = 8,
  DPCTL_GPU = 16,
  DPCTL_ALL = 63,
} DPCTLSyclDeviceType;

/// What an entry of the `Args` of `DPCTLQueue_SubmitRange` is.
typedef enum {
  DPCTL_INT8_T,
  DPCTL_UINT8_T,
  DPCTL_INT16_T,
  DPCTL_UINT16_T,
  DPCTL_INT32_T,
  DPCTL_UINT32_T,
  DPCTL_INT64_T,
  DPCTL_UINT64_T,
  DPCTL_FLOAT32_T,
  DPCTL_FLOAT64_T,
  DPCTL_VOID_PTR,
  DPCTL_LOCAL_ACCESSOR,
  DPCTL_WORK_GROUP_MEMORY,
  DPCTL_RAW_KERNEL_ARG,
  DPCTL_UNSUPPORTED_KERNEL_ARG,
} DPCTLKernelArgType;

/// `hetra/aspects.def` describes each.
typedef enum {
  host,
  cpu,
  gpu,
  accelerator,
  custom,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_shared_allocations,
  usm_system_allocations,
  usm_atomic_host_allocations,
  usm_atomic_shared_allocations,
  host_debuggable,
  emulated,
  is_component,
  is_composite,
  ext_oneapi_ipc_memory,
} DPCTLSyclAspectType;

typedef enum {
  DPCTL_PARTITION_AFFINITY_DOMAIN_UNKNOWN,
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable,
} DPCTLPartitionAffinityDomainType;

typedef enum {
  access_supported,
  atomics_supported,
} DPCTLPeerAccessType;

/// Bit masks. Every queue runs its work in order, whatever was asked for.
typedef enum {
  DPCTL_DEFAULT_PROPERTY = 0,
  DPCTL_ENABLE_PROFILING = 1,
  DPCTL_IN_ORDER = 2,
} DPCTLQueuePropertyType;

typedef enum {
  DPCTL_UNKNOWN_STATUS,
  DPCTL_SUBMITTED,
  DPCTL_RUNNING,
  DPCTL_COMPLETE,
} DPCTLSyclEventStatusType;

typedef enum {
  DPCTL_MEM_CACHE_TYPE_INDETERMINATE,
  DPCTL_MEM_CACHE_TYPE_NONE,
  DPCTL_MEM_CACHE_TYPE_READ_ONLY,
  DPCTL_MEM_CACHE_TYPE_READ_WRITE,
} DPCTLGlobalMemCacheType;

typedef enum {
  DPCTL_LOCAL_MEM_TYPE_UNKNOWN,
  DPCTL_LOCAL_MEM_TYPE_NONE,
  DPCTL_LOCAL_MEM_TYPE_LOCAL,
  DPCTL_LOCAL_MEM_TYPE_GLOBAL,
} DPCTLLocalMemType;

typedef enum {
  DPCTL_PARTITION_UNKNOWN,
  DPCTL_PARTITION_NO_PARTITION,
  DPCTL_PARTITION_EQUALLY,
  DPCTL_PARTITION_BY_COUNTS,
  DPCTL_PARTITION_BY_AFFINITY_DOMAIN,
} DPCTLPartitionPropertyType;

typedef enum {
  DPCTL_FP_UNKNOWN,
  DPCTL_FP_DENORM,
  DPCTL_FP_INF_NAN,
  DPCTL_FP_ROUND_TO_NEAREST,
  DPCTL_FP_ROUND_TO_ZERO,
  DPCTL_FP_ROUND_TO_INF,
  DPCTL_FP_FMA,
  DPCTL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
  DPCTL_FP_SOFT_FLOAT,
} DPCTLFPConfigType;

typedef enum {
  DPCTL_MEMORY_ORDER_UNKNOWN,
  DPCTL_MEMORY_ORDER_RELAXED,
  DPCTL_MEMORY_ORDER_ACQUIRE,
  DPCTL_MEMORY_ORDER_RELEASE,
  DPCTL_MEMORY_ORDER_ACQ_REL,
  DPCTL_MEMORY_ORDER_SEQ_CST,
} DPCTLMemoryOrderType;

typedef enum {
  DPCTL_MEMORY_SCOPE_UNKNOWN,
  DPCTL_MEMORY_SCOPE_WORK_ITEM,
  DPCTL_MEMORY_SCOPE_SUB_GROUP,
  DPCTL_MEMORY_SCOPE_WORK_GROUP,
  DPCTL_MEMORY_SCOPE_DEVICE,
  DPCTL_MEMORY_SCOPE_SYSTEM,
} DPCTLMemoryScopeType;

DPCTL_C_EXTERN_C_END
