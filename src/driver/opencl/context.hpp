#pragma once

#include <memory>
#include <span>
#include <utility>

#include "driver/driver.hpp"
#include "driver/opencl/usm.hpp"

namespace hetra::driver::opencl {

class OpenClDevice final : public Device {
 public:
  OpenClDevice(Platform& platform, cl_device_id id, DeviceInfo info)
      : Device(platform, Dialect::opencl, std::move(info)), id(id) {}

  cl_device_id id;
};

std::unique_ptr<Context> create_context(cl_platform_id platform, const Usm& usm,
                                        std::span<Device* const> devices);

}  // namespace hetra::driver::opencl
