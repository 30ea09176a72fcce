#pragma once

#include "base/pinned.hpp"
#include "hetra/native.hpp"

namespace hetra::driver {

/// Something that a driver made.
class Resource : Pinned {
 public:
  virtual ~Resource() = default;
  virtual NativeHandle native() const { return nullptr; }
};

}  // namespace hetra::driver
