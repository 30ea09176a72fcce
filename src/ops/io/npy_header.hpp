#pragma once

// The part of a .npy file that comes before the elements: a magic string, a version, a length, and
// a Python dictionary of that length.

#include <iosfwd>
#include <string>

#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"

namespace hetra {

struct NpyHeader {
  DType dtype = DType::float64;
  Dims shape;
  bool is_fortran = false;
  /// Whether the byte order is not this machine's.
  bool is_swapped = false;
};

/// Leaves the stream at the first element. Throws `Errc::value` with a reason that starts "it".
NpyHeader read_npy_header(std::istream& stream);

/// The bytes of a header of version 1, padded so that the elements are aligned.
std::string npy_header_bytes(const NpyHeader& header);

}  // namespace hetra
