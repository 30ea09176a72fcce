#pragma once

// SYCL objects of hetra's OpenCL ones, and the reverse. Compile it with a SYCL 2020 compiler that
// has an OpenCL back end, such as DPC++, and link with the OpenCL loader.
//
// Both sides then share one in-order OpenCL queue, so hetra's work and SYCL's kernels run in the
// order of their submission, and a kernel can use the `data()` of an array on that queue. Host
// tasks are not part of that order: wait for them.

#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>

#include "hetra/error.hpp"
#include "hetra/queue.hpp"

namespace hetra {

/// Throws unless the queue's device is an OpenCL one that the SYCL runtime can drive.
inline sycl::queue to_sycl(const Queue& queue) {
  constexpr sycl::backend kOpenCl = sycl::backend::opencl;
  if (queue.context().backend() != Backend::opencl) {
    throw Error(Errc::value,
                to_string(queue) + " is not of OpenCL; use a device such as opencl:cpu");
  }
  try {
    const sycl::context context =
        sycl::make_context<kOpenCl>(static_cast<cl_context>(queue.context().native()));
    return sycl::make_queue<kOpenCl>(static_cast<cl_command_queue>(queue.native()), context);
  } catch (const sycl::exception& error) {
    throw Error(Errc::driver, "SYCL cannot adopt " + to_string(queue) + ": " + error.what());
  }
}

/// Throws unless the queue is of OpenCL and in order. Each call for a context other than hetra's
/// default one makes a new `Context`, with its own pool and kernels, so keep the result.
inline Queue from_sycl(const sycl::queue& queue) {
  constexpr sycl::backend kOpenCl = sycl::backend::opencl;
  if (queue.get_backend() != kOpenCl) {
    throw Error(Errc::value, "this SYCL queue is not of OpenCL; select one that is");
  }
  // SYCL gives each handle with a reference, and hetra takes its own.
  const std::shared_ptr<void> context(sycl::get_native<kOpenCl>(queue.get_context()),
                                      clReleaseContext);
  const std::shared_ptr<void> native(sycl::get_native<kOpenCl>(queue), clReleaseCommandQueue);
  return Queue::from_native(Context::from_native(Backend::opencl, context.get()), native.get());
}

}  // namespace hetra
