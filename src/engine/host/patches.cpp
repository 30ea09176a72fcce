#include "engine/host/patches.hpp"

#include <algorithm>
#include <cstring>

#include "base/arithmetic.hpp"
#include "engine/host/program.hpp"
#include "engine/host/scratch.hpp"

namespace hetra::engine::host {
namespace {

constexpr std::int64_t kLine = sizeof(CacheLine);

/// The shape that some patches share.
class Matrix {
 public:
  Matrix(std::int64_t rows, std::int64_t columns) : rows_(rows), columns_(columns) {}

  std::int64_t count() const { return rows_ * columns_; }
  Patch dense(void* data) const { return {data, columns_, 1}; }

  bool is_dense(Patch patch) const {
    return (columns_ == 1 || patch.stride == 1) && (rows_ == 1 || patch.row_stride == columns_);
  }

  /// Judges by the lowest and the highest byte of each.
  bool may_overlap(Patch a, std::int64_t a_size, Patch b, std::int64_t b_size) const {
    const auto [a_begin, a_end] = bounds(a, a_size);
    const auto [b_begin, b_end] = bounds(b, b_size);
    return a_begin < b_end && b_begin < a_end;
  }

  void copy(DType type, Patch target, Patch source) const {
    if (is_dense(target) && is_dense(source)) {
      std::memcpy(target.data, source.data, count() * size_of(type));
    } else if (columns_ == 1) {
      move_loops().copy[size_class(type)]({target.data, 0, target.row_stride},
                                          {source.data, 0, source.row_stride}, 1, rows_);
    } else {
      move_loops().copy[size_class(type)](target, source, rows_, columns_);
    }
  }

 private:
  std::pair<std::intptr_t, std::intptr_t> bounds(Patch patch, std::int64_t size) const {
    const std::int64_t down = (rows_ - 1) * patch.row_stride * size;
    const std::int64_t across = (columns_ - 1) * patch.stride * size;
    const auto first = reinterpret_cast<std::intptr_t>(patch.data);
    return {first + std::min<std::int64_t>(down, 0) + std::min<std::int64_t>(across, 0),
            first + std::max<std::int64_t>(down, 0) + std::max<std::int64_t>(across, 0) + size};
  }

  std::int64_t rows_;
  std::int64_t columns_;
};

}  // namespace

void apply_to_patches(Op op, DType type, Patch target, std::span<const Patch> inputs,
                      std::int64_t rows, std::int64_t columns) {
  const Matrix matrix(rows, columns);
  const DType result_type = expr::result_of(op, type);
  const std::int64_t size = size_of(type);
  const std::int64_t result_size = size_of(result_type);
  const std::int64_t room = round_up(matrix.count() * size, kLine);
  std::byte* const buffers = scratch<Matrix>(3 * room);
  const bool writes_in_place = matrix.is_dense(target);
  const std::optional<Inner> arithmetic = as_inner(op, type);

  std::array<Run, 2> runs{};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Patch& input = inputs[i];
    std::byte* const buffer = buffers + static_cast<std::int64_t>(i) * room;
    const bool is_clobbered = writes_in_place &&
                              (input.data != target.data || size != result_size) &&
                              matrix.may_overlap(input, size, target, result_size);
    if (arithmetic && input.stride == 0 && input.row_stride == 0) {
      move_loops().copy[size_class(type)]({buffer, 0, 1}, input, 1, kLine >> size_class(type));
      runs[i] = {buffer, 0};
    } else if (matrix.is_dense(input) && !is_clobbered) {
      runs[i] = {input.data, 1};
    } else {
      matrix.copy(type, matrix.dense(buffer), input);
      runs[i] = {buffer, 1};
    }
  }

  void* const output = writes_in_place ? target.data : buffers + 2 * room;
  if (arithmetic) {
    chain_for(type, *arithmetic, Outer::alone)(output, runs[0], runs[1], runs[0], matrix.count());
  } else {
    op_loops().apply[static_cast<std::size_t>(op)][index_of(type)](
        output, runs[0].data, runs[1].data, nullptr, matrix.count());
  }
  if (!writes_in_place) matrix.copy(result_type, target, matrix.dense(output));
}

void copy_patch(DType type, Patch target, Patch source, std::int64_t rows, std::int64_t columns) {
  const Matrix matrix(rows, columns);
  if (matrix.may_overlap(target, size_of(type), source, size_of(type))) {
    const Patch snapshot = matrix.dense(scratch<Matrix>(matrix.count() * size_of(type)));
    matrix.copy(type, snapshot, source);
    source = snapshot;
  }
  matrix.copy(type, target, source);
}

}  // namespace hetra::engine::host
