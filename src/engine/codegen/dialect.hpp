#pragma once

#include <string_view>

#include "driver/driver.hpp"

namespace hetra::engine::codegen {

/// The definitions under which the generator's text is valid in a dialect. This is all that differs
/// between CUDA C++ and OpenCL C. It includes no header: that would make compiling many times
/// slower.
std::string_view prelude(driver::Dialect dialect);

}  // namespace hetra::engine::codegen
