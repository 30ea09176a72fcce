#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driver/driver.hpp"
#include "driver/opencl/usm.hpp"

namespace hetra::driver::opencl {

class OpenClDevice final : public Device {
 public:
  OpenClDevice(Platform& platform, cl_device_id id, const Usm& usm);

  std::vector<std::unique_ptr<Device>> partition(const Partition& request) override;
  NativeHandle native() const override { return id_; }
  bool allocates_svm() const { return usm_.is_svm(); }

 private:
  cl_device_id id_;
  const Usm& usm_;
};

inline cl_device_id id_of(const Device& device) {
  return static_cast<cl_device_id>(device.native());
}

std::vector<cl_device_id> ids_of(std::span<Device* const> devices);

template <class T>
T device_fact(cl_device_id device, cl_device_info name) {
  return query<T>(api().clGetDeviceInfo, device, name);
}

bool has_extension(cl_device_id device, std::string_view name);

}  // namespace hetra::driver::opencl
