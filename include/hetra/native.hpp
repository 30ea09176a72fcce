#pragma once

namespace hetra {

/// A driver's own handle, cast to a pointer.
///
/// | Class        | OpenCL           | CUDA                      | Level Zero                  |
/// |--------------|------------------|---------------------------|-----------------------------|
/// | Platform     | cl_platform_id   | null                      | ze_driver_handle_t          |
/// | Device       | cl_device_id     | CUdevice, an integer      | ze_device_handle_t          |
/// | Context      | cl_context       | the primary CUcontext     | ze_context_handle_t         |
/// | Queue        | cl_command_queue | CUstream                  | an immediate command list   |
/// | Event        | cl_event         | CUevent                   | ze_event_handle_t           |
/// | KernelBundle | cl_program       | CUmodule, once executable | its first device's module   |
/// | Kernel       | cl_kernel        | CUfunction                | its first device's kernel   |
///
/// On the host all are null, but a bundle's and a kernel's, which are OpenCL's.
/// `native()` lends a handle for as long as its object lives.
/// `from_native` retains an OpenCL handle. It borrows any other, which must outlive its object and
/// the work that uses that.
using NativeHandle = void*;

}  // namespace hetra
