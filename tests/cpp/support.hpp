#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/types.hpp"
#include "hetra/hetra.hpp"

namespace hetra::testing {

inline std::vector<Device> devices_with_memory() {
  std::vector<Device> devices = get_devices();
  std::erase_if(devices, [](Device device) { return !device.info().offers(UsmKind::device); });
  return devices;
}

/// A suite that runs on every device present.
class OnEachDevice : public ::testing::TestWithParam<Device> {
 protected:
  Queue queue = Queue(GetParam());
};

inline std::string device_label(const ::testing::TestParamInfo<Device>& info) {
  std::string label = info.param.filter_string();
  std::ranges::replace(label, ':', '_');
  return label;
}

#define HETRA_ON_EACH_DEVICE(Suite)                                                      \
  using Suite = ::hetra::testing::OnEachDevice;                                          \
  INSTANTIATE_TEST_SUITE_P(Devices, Suite,                                               \
                           ::testing::ValuesIn(::hetra::testing::devices_with_memory()), \
                           ::hetra::testing::device_label)

template <class T>
Array upload(std::vector<T> values, const Dims& shape, const Queue& queue) {
  return asarray(Array::borrow_host(values.data(), dtype_of<T>(), shape),
                 {.queue = queue, .usm_kind = UsmKind::device}, Copy::always);
}

template <class T>
std::vector<T> download(const Array& x) {
  std::vector<T> values(x.size());
  transfer(Array::borrow_host(values.data(), dtype_of<T>(), x.shape()), x);
  return values;
}

template <class T>
std::vector<T> read(const Queue& queue, const Region& region) {
  std::vector<T> values(region.size() / sizeof(T));
  queue.copy(Memory::borrow_host(values.data(), region.size()), region).wait();
  return values;
}

/// The code of the Error that `attempt` throws.
template <class Attempt>
std::optional<Errc> error_of(const Attempt& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

}  // namespace hetra::testing
