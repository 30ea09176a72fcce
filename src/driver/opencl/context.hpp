#pragma once

#include <memory>
#include <vector>

#include "driver/driver.hpp"
#include "driver/opencl/usm.hpp"

namespace hetra::driver::opencl {

std::unique_ptr<Context> wrap_context(Owned<cl_context> context, const Usm& usm);

inline std::vector<cl_device_id> devices_of(cl_context context) {
  return query_list<cl_device_id>(api().clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

}  // namespace hetra::driver::opencl
