#pragma once

#include <memory>

#include "driver/cuda/device.hpp"

namespace hetra::driver::cuda {

std::unique_ptr<Queue> create_stream(CudaDevice& device, bool profiling);
std::unique_ptr<Queue> borrow_stream(CudaDevice& device, NativeHandle stream);
std::unique_ptr<Event> borrow_event(CudaDevice& device, NativeHandle event);

}  // namespace hetra::driver::cuda
