#pragma once

/// \file
/// Conversions between the handles of the C API and the objects of the C++ one.
///
/// A handle points to its object. `hetra::wrap(object)` returns a new handle, for the caller to
/// delete. `hetra::unwrap(handle)` returns a pointer to the object, or null for a null handle.

#include <utility>
#include <vector>

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_event_interface.h"
#include "dpctl_sycl_extension_interface.h"
#include "dpctl_sycl_platform_manager.h"
#include "hetra/kernel_bundle.hpp"
#include "hetra/platform.hpp"
#include "hetra/selection.hpp"

namespace hetra {

/// Defines `wrap` and `unwrap` for one class.
#define HETRA_HANDLE(Object, Handle)                                \
  inline Handle wrap(Object object) {                               \
    return reinterpret_cast<Handle>(new Object(std::move(object))); \
  }                                                                 \
  inline Object* unwrap(Handle handle) { return reinterpret_cast<Object*>(handle); }

HETRA_HANDLE(Context, DPCTLSyclContextRef)
HETRA_HANDLE(Device, DPCTLSyclDeviceRef)
HETRA_HANDLE(DeviceSelector, DPCTLSyclDeviceSelectorRef)
HETRA_HANDLE(Event, DPCTLSyclEventRef)
HETRA_HANDLE(Kernel, DPCTLSyclKernelRef)
HETRA_HANDLE(KernelArgument, DPCTLSyclRawKernelArgRef)
HETRA_HANDLE(KernelBundle, DPCTLSyclKernelBundleRef)
HETRA_HANDLE(LocalMemory, DPCTLSyclWorkGroupMemoryRef)
HETRA_HANDLE(Platform, DPCTLSyclPlatformRef)
HETRA_HANDLE(Queue, DPCTLSyclQueueRef)
HETRA_HANDLE(std::vector<Device>, DPCTLDeviceVectorRef)
HETRA_HANDLE(std::vector<Event>, DPCTLEventVectorRef)
HETRA_HANDLE(std::vector<Platform>, DPCTLPlatformVectorRef)

#undef HETRA_HANDLE

}  // namespace hetra
