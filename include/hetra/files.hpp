#pragma once

// Arrays in NumPy's .npy files.

#include <filesystem>
#include <iosfwd>

#include "hetra/array.hpp"

namespace hetra {

/// The array in a .npy file of version 1, 2 or 3, in either byte order. Fortran order is kept.
/// Throws `Errc::value` if the file cannot be read, is damaged, or holds anything but numbers.
HETRA_API Array load(const std::filesystem::path& path, const ArrayOptions& options = {});
/// The next array in a binary stream, which is left just after it. Throws as for a file.
HETRA_API Array load(std::istream& stream, const ArrayOptions& options = {});

/// Writes `x` to a .npy file. As in NumPy, `path` gets that suffix if it lacks it. The file is
/// replaced whole or not at all. Throws `Errc::value` if it cannot be written.
HETRA_API void save(const std::filesystem::path& path, const Array& x);
/// Writes `x` to a binary stream in that format. Throws `Errc::value` if the stream fails.
HETRA_API void save(std::ostream& stream, const Array& x);

}  // namespace hetra
