#pragma once

// Libraries that pip installed, which a program in any language can use.

#include <filesystem>
#include <vector>

namespace hetra {

/// The folders given to `add_package_folder`, and then the one that holds hetra's own package, if
/// this library came with that.
std::vector<std::filesystem::path> package_folders();

}  // namespace hetra
