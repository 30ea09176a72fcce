// Stands for an OpenCL loader with AMD's driver and two GPUs. It runs nothing, and prints what it
// is asked. The test adds the functions that need only succeed.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char platform;
static char gpus[2];

static cl_int answer(const void* value, size_t size, void* target, size_t* size_ret) {
  // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): glibc has no memcpy_s.
  if (target != NULL) memcpy(target, value, size);
  if (size_ret != NULL) *size_ret = size;
  return CL_SUCCESS;
}

#define ANSWER(type, ...) \
  answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), value, size_ret)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* ids, cl_uint* count) {
  if (ids != NULL) ids[0] = (cl_platform_id)&platform;
  if (count != NULL) *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id of, cl_device_type type, cl_uint room, cl_device_id* ids,
                      cl_uint* count) {
  for (cl_uint i = 0; i < room; ++i) ids[i] = (cl_device_id)&gpus[i];
  if (count != NULL) *count = 2;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* size_ret) {
  switch (name) {
    case CL_DEVICE_TYPE:
      return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR_ID:
      return ANSWER(cl_uint, 0x1002);
    case CL_DEVICE_VERSION:
      return ANSWER(char, "OpenCL 2.0 AMD-APP");
    case CL_DEVICE_SVM_CAPABILITIES:
      return ANSWER(cl_bitfield, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return ANSWER(cl_ulong, (cl_ulong)1 << 34);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return ANSWER(size_t, 256);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return ANSWER(size_t, 1024, 1024, 1024);
    default:
      return CL_INVALID_VALUE;
  }
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  printf("context %u\n", count);
  return malloc(1);
}

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return aligned_alloc(128, (size + 127) / 128 * 128);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void* value,
                        size_t* size_ret) {
  return name == CL_PROGRAM_BINARY_SIZES ? ANSWER(size_t, 1) : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* events, cl_event* done) {
  if (global[0] > CL_UINT_MAX) return CL_INVALID_GLOBAL_WORK_SIZE;
  printf("launch %zu\n", global[0]);
  return CL_SUCCESS;
}
