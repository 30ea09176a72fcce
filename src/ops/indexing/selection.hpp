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
  /// Of several values for one element, the last in C order wins. That is quicker if the caller
  /// knows that no element is picked twice.
  void write(const Operand& value, bool may_repeat = true) const;
  /// Merges every value into its element. `x` is as `Computation::scatter_reduce` needs it.
  void merge(Op op, const Operand& value) const;

 private:
  struct Picker {
    Array indices;
    std::size_t axis;
  };

  /// For each element of the shape, its indices times `steps`, plus where it lies along the picked
  /// axes of `x` times `strides`.
  expr::Value offsets(Computation& computation, std::span<const Picker> pickers, const Dims& steps,
                      const Dims& strides) const;
  /// The shape as layers of runs, if the engine may do better to move those than each element.
  struct Runs {
    std::int64_t layers;
    std::int64_t layer_stride;
    std::int64_t length;
    /// The shape, with 1 for the axes of the layers and of a run.
    Dims index_shape;
  };
  std::optional<Runs> as_runs() const;
  bool merges_whole(const Runs& runs) const;
  /// Copies the runs to `dense`, which has the shape in C order, or with `puts` from it.
  void copy_runs(const Runs& runs, const Array& dense, bool puts,
                 std::optional<Op> merge = {}) const;
  /// The array in `value`, if there is one, in memory that writing to `x` leaves alone.
  std::optional<Array> source_of(const Operand& value) const;
  /// Likewise the pickers.
  std::vector<Picker> pickers_apart() const;
  /// Whether two elements of `values` may be bound for one place.
  bool can_clash(const Array& values) const;
  /// The shape, with 1 for each axis along which the same indices only serve another part of `x`.
  Dims index_shape() const;
  /// Numbers without gaps for the elements that can be picked, as `offsets` takes them.
  struct Numbering {
    Dims steps;
    Dims strides;
    std::int64_t count;
  };
  Numbering numbering() const;
  /// For each element of the pass, whether a later index picks the same element. The pass reads
  /// `table`, which is made here.
  expr::Value is_superseded(Computation& computation, std::span<const Picker> pickers,
                            std::optional<Array>& table) const;
  /// The same as a mask of the index shape, found by sorting.
  Array superseded(const Numbering& numbers) const;

  Array x_;
  Dims shape_;
  Dims steps_;
  IndexMode mode_;
  UsmKind kind_;
  std::vector<Picker> pickers_;
};

/// What `take` and `put` pick.
Selection along_vector(const Array& given, const Array& indices, std::optional<std::int64_t> axis,
                       IndexMode mode);

}  // namespace hetra
