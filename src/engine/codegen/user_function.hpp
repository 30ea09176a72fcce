#pragma once

// A user's function in a generated kernel.

#include <string>

#include "engine/codegen/source.hpp"
#include "expr/user_function.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine::codegen {

/// Defines the function in `source`, and returns its name. It takes a value for each parameter, or
/// for a table its address and its length. It returns a struct `<name>_results`, in which
/// `output0` and so on are the outputs.
std::string define_function(Source& source, expr::FunctionId id);

/// Builds the function for the queue's device, once. A failure names the lines of the user's text.
void check_function(const Queue& queue, expr::FunctionId id);

}  // namespace hetra::engine::codegen
