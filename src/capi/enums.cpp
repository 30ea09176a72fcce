// The C API converts an enumeration by a cast, so the two sets of values must agree.

#include "boundary.hpp"

#define SAME(ours, theirs) static_assert(static_cast<int>(ours) == static_cast<int>(theirs))

#define HETRA_ASPECT(name, description) SAME(Aspect::name, ::name);
#include "hetra/aspects.def"

SAME(Backend::cuda, DPCTL_CUDA);
SAME(Backend::level_zero, DPCTL_LEVEL_ZERO);
SAME(Backend::opencl, DPCTL_OPENCL);
SAME(Backend::host, DPCTL_HOST);
SAME(Backend::all, DPCTL_ALL_BACKENDS);
SAME(DeviceType::accelerator, DPCTL_ACCELERATOR);
SAME(DeviceType::cpu, DPCTL_CPU);
SAME(DeviceType::custom, DPCTL_CUSTOM);
SAME(DeviceType::gpu, DPCTL_GPU);
SAME(DeviceType::all, DPCTL_ALL);

// These count upwards, so the last value stands for the rest.
SAME(AffinityDomain::next_partitionable, next_partitionable);
SAME(CacheType::read_write, DPCTL_MEM_CACHE_TYPE_READ_WRITE);
SAME(EventStatus::complete, DPCTL_COMPLETE);
SAME(FpConfig::soft_float, DPCTL_FP_SOFT_FLOAT);
SAME(LocalMemType::global_mem, DPCTL_LOCAL_MEM_TYPE_GLOBAL);
SAME(MemoryOrder::seq_cst, DPCTL_MEMORY_ORDER_SEQ_CST);
SAME(MemoryScope::system, DPCTL_MEMORY_SCOPE_SYSTEM);
SAME(PartitionProperty::partition_by_affinity_domain, DPCTL_PARTITION_BY_AFFINITY_DOMAIN);
SAME(PeerAccess::atomics_supported, atomics_supported);
SAME(UsmKind::host, DPCTL_USM_HOST - DPCTL_USM_DEVICE);
