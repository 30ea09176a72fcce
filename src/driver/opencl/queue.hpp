#pragma once

#include <memory>

#include "driver/driver.hpp"
#include "driver/opencl/usm.hpp"

namespace hetra::driver::opencl {

std::unique_ptr<Queue> wrap_queue(Owned<cl_command_queue> queue, const Usm& usm);
std::unique_ptr<Event> wrap_event(Owned<cl_event> event);

}  // namespace hetra::driver::opencl
