#pragma once

// The host has no compiler of its own. An OpenCL driver for CPUs builds its kernel bundles, and
// runs them in place on the host's memory.

#include <span>

#include "driver/driver.hpp"
#include "hetra/queue.hpp"

namespace hetra::runtime {

/// The context whose driver builds the bundles of `context`.
Context compiling_context(const Context& context);

/// Throws, saying what to install so that the host can build this language.
[[noreturn]] void explain_host_lacks(Language language);

/// How a kernel of the host is given these bytes of the host's memory.
driver::Argument host_argument(void* address, std::size_t bytes);

/// Runs a kernel of the host to its end.
void run_on_host(driver::Kernel& kernel, const driver::Grid& grid,
                 std::span<const driver::Argument> arguments);

}  // namespace hetra::runtime
