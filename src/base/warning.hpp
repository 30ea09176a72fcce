#pragma once

#include <string>

namespace hetra {

/// Tells the user through the handler of `set_warning_handler`, which may throw. The caller holds
/// no lock.
void warn(const std::string& message);

}  // namespace hetra
