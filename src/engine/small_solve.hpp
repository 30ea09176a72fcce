#pragma once

// The plan for a stack of small matrices, each of which is solved where it fits: in a work-group's
// local memory, or in a core's cache. expr/bodies/matrices.inc has the algorithms.

#include <array>
#include <cstddef>
#include <cstdint>

#include "hetra/dtype.hpp"
#include "hetra/queue.hpp"
#include "hetra/small_vector.hpp"

namespace hetra::engine {

/// With the results of each, in their order. `det` and `slogdet` also take a single column, for the
/// diagonal of a triangular matrix. `cholesky` and `eigh` read the lower triangle.
#define HETRA_SMALL_ROUTINES(X)                                                \
  X(solve)    /* The solutions for `extra` right-hand sides. */                \
  X(invert)   /* The inverse. `extra` is the side. */                          \
  X(det)      /* The determinant. */                                           \
  X(slogdet)  /* Its sign, and the logarithm of its magnitude. */              \
  X(cholesky) /* The lower factor. */                                          \
  X(cross)    /* The cross product of two columns of three. `extra` is one. */ \
  X(qr)       /* R, and the first `extra` columns of Q if that is not zero. */ \
  X(eigh)     /* A column of the eigenvalues, and perhaps the vectors. */      \
  X(svd)      /* A column of the singular values, and perhaps `extra` columns of U, and Vh. */

enum class SmallRoutine : std::uint8_t {
#define HETRA_ENUMERATOR(name) name,
  HETRA_SMALL_ROUTINES(HETRA_ENUMERATOR)
#undef HETRA_ENUMERATOR
};

/// A stack of matrices with any strides, in elements.
struct StridedStack {
  const std::byte* data = nullptr;
  std::int64_t batch_stride = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 0;
};

/// Where a matrix lies in a tableau.
struct Window {
  int offset;
  int rows;
  int columns;
  int row_step;
  int column_step;
};

/// How a routine lays out its working memory for one matrix, as matrices.inc describes.
struct TableauLayout {
  int height;
  /// This and the size are odd, so that neighbouring work-items use different banks of memory.
  int pitch;
  int size;
  SmallVector<Window, 2> inputs;
  SmallVector<Window, 3> results;
};

struct SmallSolvePlan {
  bool iterates() const { return routine == SmallRoutine::eigh || routine == SmallRoutine::svd; }
  /// For a plan that `suits` some queue.
  TableauLayout layout() const;
  /// Whether the matrices are small enough for this to beat a library there.
  bool suits(const Queue& queue) const;

  SmallRoutine routine;
  /// A floating-point type other than float16. Real results have it too.
  DType type;
  std::int64_t batch;
  /// For `svd`, no fewer than the columns.
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t extra = 0;
  /// For `eigh` and `svd`.
  bool with_vectors = false;
  /// Whether the vectors' signs are hidden from the program.
  bool any_signs = false;
  /// The matrices, and the right-hand sides of `solve` or the second vectors of `cross`.
  std::array<StridedStack, 2> inputs = {};
  /// In C order, without gaps.
  std::array<std::byte*, 3> results = {};
  /// Unless null, it is set to one if some matrix is singular, not positive definite or not finite,
  /// and the routine needs it to be.
  int* failed = nullptr;
};

/// The local memory that a work-group's tableaus may fill.
std::int64_t tableau_capacity(const Queue& queue);

}  // namespace hetra::engine
