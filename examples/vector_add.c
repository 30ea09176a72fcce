// Lists the platforms, then builds a kernel and runs it, through dpctl's C API.
//
//     cc vector_add.c $(python -m hetra --includes --library) && ./a.out [FILTER]

#include <dpctl_sycl_interface.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 1000 };

static const char kSource[] =
    "kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; }";

static void* checked(void* result) {
  if (result == NULL) {
    fprintf(stderr, "%s\n", hetra_last_error());
    _Exit(EXIT_FAILURE);
  }
  return result;
}

static void list_platforms(void) {
  DPCTLPlatformVectorRef platforms = checked(DPCTLPlatform_GetPlatforms());
  for (size_t i = 0; i < DPCTLPlatformVector_Size(platforms); ++i) {
    DPCTLSyclPlatformRef platform = DPCTLPlatformVector_GetAt(platforms, i);
    DPCTLPlatformMgr_PrintInfo(platform, 0);
    DPCTLPlatform_Delete(platform);
  }
  DPCTLPlatformVector_Delete(platforms);
}

int main(int argc, char** argv) {
  list_platforms();

  DPCTLSyclDeviceSelectorRef selector =
      checked(DPCTLFilterSelector_Create(argc > 1 ? argv[1] : "gpu,opencl"));
  DPCTLSyclDeviceRef device = checked(DPCTLDevice_CreateFromSelector(selector));
  DPCTLSyclQueueRef queue = checked(DPCTLQueue_CreateForDevice(device, NULL, DPCTL_IN_ORDER));
  DPCTLSyclContextRef context = DPCTLQueue_GetContext(queue);
  DPCTLSyclKernelBundleRef bundle =
      checked(DPCTLKernelBundle_CreateFromOCLSource(context, device, kSource, ""));
  DPCTLSyclKernelRef kernel = checked(DPCTLKernelBundle_GetKernel(bundle, "add"));

  int numbers[kCount];
  for (int i = 0; i < kCount; ++i) numbers[i] = i;
  DPCTLSyclUSMRef x = checked(DPCTLmalloc_device(sizeof numbers, queue));
  int amount = 42;
  void* arguments[] = {x, &amount};
  const DPCTLKernelArgType types[] = {DPCTL_VOID_PTR, DPCTL_INT32_T};
  const size_t range[] = {kCount};

  DPCTLEvent_Delete(checked(DPCTLQueue_Memcpy(queue, x, numbers, sizeof numbers)));
  DPCTLEvent_Delete(
      checked(DPCTLQueue_SubmitRange(kernel, queue, arguments, types, 2, range, 1, NULL, 0)));
  DPCTLEvent_Delete(checked(DPCTLQueue_Memcpy(queue, numbers, x, sizeof numbers)));
  DPCTLQueue_Wait(queue);
  printf("%d + %d = %d\n", kCount - 1, amount, numbers[kCount - 1]);

  DPCTLfree_with_queue(x, queue);
  DPCTLKernel_Delete(kernel);
  DPCTLKernelBundle_Delete(bundle);
  DPCTLContext_Delete(context);
  DPCTLQueue_Delete(queue);
  DPCTLDevice_Delete(device);
  DPCTLDeviceSelector_Delete(selector);
  return EXIT_SUCCESS;
}
