#pragma once

/// \file
/// The enumerations. A function that returns one gives its value 0 on failure.

#include "Support/ExternC.h"

DPCTL_C_EXTERN_C_BEGIN

/// The kinds of unified shared memory. dpctl_sycl_usm_interface.h describes them.
typedef enum {
  DPCTL_USM_UNKNOWN,
  DPCTL_USM_DEVICE,
  DPCTL_USM_SHARED,
  DPCTL_USM_HOST,
} DPCTLSyclUSMType;

/// The back ends through which devices are driven. They are bit masks, disjoint from those of
/// #DPCTLSyclDeviceType.
typedef enum {
  DPCTL_UNKNOWN_BACKEND = 0,
  DPCTL_CUDA = 1 << 16,
  DPCTL_LEVEL_ZERO = 1 << 17,
  DPCTL_OPENCL = 1 << 18,
  DPCTL_HIP = 1 << 19,
  DPCTL_HOST = 1 << 20,
  DPCTL_ALL_BACKENDS = 31 << 16,
} DPCTLSyclBackendType;

/// The types of device, as bit masks.
typedef enum {
  DPCTL_UNKNOWN_DEVICE = 0,
  DPCTL_ACCELERATOR = 1,
  DPCTL_AUTOMATIC = 2,
  DPCTL_CPU = 4,
  DPCTL_CUSTOM = 8,
  DPCTL_GPU = 16,
  DPCTL_ALL = 63,
} DPCTLSyclDeviceType;

/// What an entry of the `Args` of DPCTLQueue_SubmitRange() is.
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
  DPCTL_VOID_PTR,                ///< The entry is itself a USM pointer.
  DPCTL_LOCAL_ACCESSOR,          ///< It points to an #MDLocalAccessor.
  DPCTL_WORK_GROUP_MEMORY,       ///< It is a #DPCTLSyclWorkGroupMemoryRef.
  DPCTL_RAW_KERNEL_ARG,          ///< It is a #DPCTLSyclRawKernelArgRef.
  DPCTL_UNSUPPORTED_KERNEL_ARG,  ///< Always refused.
} DPCTLKernelArgType;

/// What a device may or may not have, for DPCTLDevice_HasAspect().
typedef enum {
  /// Whether the device is of the host back end.
  host,
  /// Whether the device is a CPU.
  cpu,
  /// Whether the device is a GPU.
  gpu,
  /// Whether the device is an accelerator.
  accelerator,
  /// Whether the device runs only built-in kernels.
  custom,
  /// Whether kernels can use half. float16 arrays always work.
  fp16,
  /// Whether the device has float64 and complex128.
  fp64,
  /// Whether it has 64-bit atomic operations.
  atomic64,
  /// Whether kernels can be given images, which they never can.
  image,
  /// Whether it compiles kernels at run time.
  online_compiler,
  /// Whether it links kernels at run time.
  online_linker,
  /// Whether its queues can time their events.
  queue_profiling,
  /// Whether it offers device memory.
  usm_device_allocations,
  /// Whether it offers host memory.
  usm_host_allocations,
  /// Whether it offers shared memory.
  usm_shared_allocations,
  /// Whether kernels can use any memory of the process.
  usm_system_allocations,
  /// Whether it and the host can share atomics in host memory.
  usm_atomic_host_allocations,
  /// Whether it and the host can share atomics in shared memory.
  usm_atomic_shared_allocations,
  /// Whether an ordinary debugger can step through its work.
  host_debuggable,
  /// Whether it imitates another device.
  emulated,
  /// Whether it is a part of a composite device.
  is_component,
  /// Whether it is made of component devices.
  is_composite,
  /// Whether other processes can map its device memory.
  ext_oneapi_ipc_memory,
} DPCTLSyclAspectType;

/// What the compute units of each sub-device share: a NUMA node or a cache. `next_partitionable` is
/// the widest domain that the device offers.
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

/// What DPCTLDevice_CanAccessPeer() asks about: reading and writing, or atomic operations.
typedef enum {
  access_supported,
  atomics_supported,
} DPCTLPeerAccessType;

/// A queue's properties, as bit masks. Profiling gives its events times. Every queue runs its work
/// in order, whatever was asked for.
typedef enum {
  DPCTL_DEFAULT_PROPERTY = 0,
  DPCTL_ENABLE_PROFILING = 1,
  DPCTL_IN_ORDER = 2,
} DPCTLQueuePropertyType;

/// How far an event's work has come.
typedef enum {
  DPCTL_UNKNOWN_STATUS,
  DPCTL_SUBMITTED,
  DPCTL_RUNNING,
  DPCTL_COMPLETE,
} DPCTLSyclEventStatusType;

/// How a device's memory is cached.
typedef enum {
  DPCTL_MEM_CACHE_TYPE_INDETERMINATE,
  DPCTL_MEM_CACHE_TYPE_NONE,
  DPCTL_MEM_CACHE_TYPE_READ_ONLY,
  DPCTL_MEM_CACHE_TYPE_READ_WRITE,
} DPCTLGlobalMemCacheType;

/// Whether a device's local memory is dedicated, or a part of its global memory.
typedef enum {
  DPCTL_LOCAL_MEM_TYPE_UNKNOWN,
  DPCTL_LOCAL_MEM_TYPE_NONE,
  DPCTL_LOCAL_MEM_TYPE_LOCAL,
  DPCTL_LOCAL_MEM_TYPE_GLOBAL,
} DPCTLLocalMemType;

/// The ways to split a device into sub-devices.
typedef enum {
  DPCTL_PARTITION_UNKNOWN,
  DPCTL_PARTITION_NO_PARTITION,
  DPCTL_PARTITION_EQUALLY,
  DPCTL_PARTITION_BY_COUNTS,
  DPCTL_PARTITION_BY_AFFINITY_DOMAIN,
} DPCTLPartitionPropertyType;

/// What a device's floating-point arithmetic may offer.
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

/// The orders of atomic operations and fences, as in C11.
typedef enum {
  DPCTL_MEMORY_ORDER_UNKNOWN,
  DPCTL_MEMORY_ORDER_RELAXED,
  DPCTL_MEMORY_ORDER_ACQUIRE,
  DPCTL_MEMORY_ORDER_RELEASE,
  DPCTL_MEMORY_ORDER_ACQ_REL,
  DPCTL_MEMORY_ORDER_SEQ_CST,
} DPCTLMemoryOrderType;

/// The work-items for which an atomic operation or a fence holds.
typedef enum {
  DPCTL_MEMORY_SCOPE_UNKNOWN,
  DPCTL_MEMORY_SCOPE_WORK_ITEM,
  DPCTL_MEMORY_SCOPE_SUB_GROUP,
  DPCTL_MEMORY_SCOPE_WORK_GROUP,
  DPCTL_MEMORY_SCOPE_DEVICE,
  DPCTL_MEMORY_SCOPE_SYSTEM,
} DPCTLMemoryScopeType;

DPCTL_C_EXTERN_C_END
