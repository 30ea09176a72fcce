#pragma once

namespace hetra {

/// A driver's own handle, cast to a pointer.
///
/// | Class        | OpenCL           | CUDA                      |
/// |--------------|------------------|---------------------------|
/// | Platform     | cl_platform_id   | null                      |
/// | Device       | cl_device_id     | CUdevice, an integer      |
/// | Context      | cl_context       | the primary CUcontext     |
/// | Queue        | cl_command_queue | CUstream                  |
/// | Event        | cl_event         | CUevent                   |
/// | KernelBundle | cl_program       | CUmodule, once executable |
/// | Kernel       | cl_kernel        | CUfunction                |
///
/// On the host all are null. `native()` lends a handle for as long as its object lives.
/// `from_native` retains an OpenCL handle, and borrows a CUDA one, which must outlive its object.
using NativeHandle = void*;

}  // namespace hetra
