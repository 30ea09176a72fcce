#pragma once

#include <vector>

#include "array/computation.hpp"
#include "hetra/indexing.hpp"

namespace hetra {

/// Elements of an array that index arrays pick, to be read or written.
class Selection {
 public:
  /// Along the axes that no index array takes, `steps` walk through `x` as the result's do.
  Selection(Array x, Dims shape, Dims steps, IndexMode mode = IndexMode::wrap)
      : x_(std::move(x)),
        shape_(std::move(shape)),
        steps_(std::move(steps)),
        mode_(mode),
        kind_(x_.usm_kind()) {}

  /// `indices` broadcast to the shape, and are positions along `axis` of `x`.
  void add(const Array& indices, std::size_t axis);

  Array read() const;
  void write(const Operand& value) const;

 private:
  struct Picker {
    Array indices;
    std::size_t axis;
  };

  expr::Value offsets(Computation& computation, std::span<const Picker> pickers) const;

  Array x_;
  Dims shape_;
  Dims steps_;
  IndexMode mode_;
  UsmKind kind_;
  std::vector<Picker> pickers_;
};

}  // namespace hetra
