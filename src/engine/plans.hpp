#pragma once

// The plans of the primitives that take no graph. Each is plain data.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "expr/reducers.hpp"
#include "expr/type_set.hpp"
#include "hetra/detail/fft_kind.hpp"
#include "hetra/detail/op.hpp"
#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"

namespace hetra::engine {

/// A running reduction along the middle axis of an array without gaps. The output may be the input.
struct ScanPlan {
  expr::Reducer reducer;
  DType type;
  const std::byte* input;
  std::byte* output;
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
};

/// Sorts each row of a matrix without gaps, stably.
struct SortPlan {
  // What `sort_key`, of src/expr/bodies, is given.
  DType key_type() const { return size_of(type) == 8 ? DType::uint64 : DType::uint32; }
  std::uint64_t infinity() const;
  std::uint64_t flipped_bits() const;

  /// A real or integer type of 4 or 8 bytes.
  DType type;
  bool descending;
  /// Whether the output gets the elements' int64 positions, and not the elements.
  bool gives_positions;
  const std::byte* input;
  std::byte* output;
  std::int64_t rows;
  std::int64_t length;
  /// If there are any, ascending, it is enough that these places get what sorting would put there,
  /// with nothing greater before them and nothing less after.
  std::span<const std::int64_t> ranks = {};
};

/// Copies `count` runs of neighbouring elements from each layer of an array, or with `puts` to it.
/// Of several runs for one place, the last wins.
struct TakePlan {
  DType type;
  std::byte* array;
  std::int64_t layers;
  std::int64_t layer_stride;
  /// Where each run starts in a layer. Like the stride, they count elements.
  const std::int64_t* offsets;
  std::int64_t count;
  std::int64_t run;
  /// The runs of all layers, without gaps.
  std::byte* dense;
  bool puts;
  /// If given, every run that is put is merged into its place by this operation, in order.
  std::optional<Op> merge;
};

/// Picks elements of a vector by a mask of bytes, in two runs. The first has no output, and sets
/// `counts` to the true bytes in each tile. The second is given the running sums of those.
struct CompactPlan {
  static constexpr std::int64_t kTile = 4096;

  /// Aligned to 16 bytes, except on the host.
  const std::byte* mask;
  std::int64_t length;
  std::int64_t* counts;
  std::byte* output = nullptr;
  DType type = DType::int64;
  /// If null, each element is its own position.
  const std::byte* values = nullptr;
  /// Only for the host: the values go to the output's elements at the true bytes instead.
  bool expands = false;
};

/// A stack of matrices, each contiguous along its rows or, if transposed, down its columns.
struct Factor {
  std::int64_t row_stride() const { return is_transposed ? 1 : pitch; }
  std::int64_t column_stride() const { return is_transposed ? pitch : 1; }

  const std::byte* data;
  bool is_transposed;
  /// The stride along the other axis, which is no less than the contiguous extent.
  std::int64_t pitch;
  std::int64_t batch_stride;
};

inline constexpr expr::TypeSet kProductTypes =
    expr::kInexact | expr::only(DType::int32) | expr::only(DType::int64);

/// `batch` products of an m by k and a k by n matrix, into a `c` without gaps.
struct ProductPlan {
  bool suits_blas() const;

  /// One of `kProductTypes`, or float16 where the engine `multiplies_halves`.
  DType type;
  Factor a;
  Factor b;
  std::byte* c;
  std::int64_t batch;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  /// Only for the host, where m and n are one.
  bool conjugates_a = false;
};

/// Transforms along the middle axis of an array of `rows` by `length` by `columns`, without gaps.
/// For `to_real`, the terms that are real in a true spectrum have no imaginary part, and the input
/// may be destroyed. `TransformLimits` say which of the last three fields an engine takes.
struct TransformPlan {
  FftKind kind;
  /// float32 or float64.
  DType type;
  std::byte* input;
  std::byte* output;
  std::int64_t rows;
  std::int64_t length;
  std::int64_t columns = 1;
  /// The lengths of more axes to transform, which lie between the rows and that one.
  Dims outer_lengths = {};
  /// Multiplies the results.
  double scale = 1;
};

struct TransformLimits {
  /// The most axes of one plan.
  std::size_t rank = 1;
  /// Whether a complex transform of a single row may have columns.
  bool takes_columns = false;
  /// Whether any transform may have columns and a scale, a complex one may run in place, and
  /// `to_real` takes any input and leaves it as it was.
  bool is_general = false;
};

/// The dense decompositions that LAPACK and cuSOLVER offer, by their names for real types. All work
/// in place in `a`, or destroy it.
enum class Routine : std::uint8_t {
  getrf,  ///< LU with partial pivoting. `vector` gets the int32 pivots, which count from one.
  getrs,  ///< Solves with what `getrf` gave, in place in `b`.
  potrf,  ///< The Cholesky factor, in the lower triangle.
  geqrf,  ///< QR, as reflectors whose scales `vector` gets.
  orgqr,  ///< Turns what `geqrf` gave into Q.
  syevd,  ///< The eigenvalues of the Hermitian matrix in the lower triangle, in `vector`.
  gesvd,  ///< The singular values, in `vector`. Only the host takes more columns than rows.
  geev,   ///< The eigenvalues of any matrix, in `vector`. They and the eigenvectors are complex.
};

/// Equally spaced matrices, each in column-major order without gaps.
struct Stack {
  std::byte* at(std::int64_t item) const { return data + item * stride_bytes; }

  std::byte* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::int64_t stride_bytes = 0;
};

/// One routine on each of `batch` matrices.
struct SolvePlan {
  /// LAPACK's letter for the factors that `gesvd` gives.
  char svd_job() const { return !with_vectors ? 'N' : b.columns == b.rows ? 'A' : 'S'; }

  Routine routine;
  Stack a;
  Stack vector = {};
  /// Whether `syevd` leaves the eigenvectors in `a`, `geev` puts them in `b`, and `gesvd` puts U in
  /// `b`, which is square or has the shape of `a`, and the other factor in `vh`.
  bool with_vectors = false;
  Stack b = {};
  Stack vh = {};
  /// A floating-point type other than float16.
  DType type = DType::float64;
  std::int64_t batch = 0;
  /// Each gets zero for success, and otherwise LAPACK's code. `getrs` may leave them unset.
  int* statuses = nullptr;
};

/// The largest problems whose workspace a library can count in its 32 bits. Its own queries wrap
/// around without a word.
struct SolverLimits {
  static constexpr std::int64_t kAnySide = std::numeric_limits<int>::max();
  /// Up to these, a matrix that is not square is within every library's limits for `gesvd`.
  static constexpr std::int64_t kSvdRows = 1 << 16;
  static constexpr std::int64_t kSvdElements = 1 << 28;

  const char* library;
  bool has_geev = false;
  /// The sides of a square matrix, with the vectors and without.
  std::int64_t eigh = kAnySide;
  std::int64_t eigvalsh = kAnySide;
  std::int64_t svd = kAnySide;
  std::int64_t svdvals = kAnySide;
  /// The elements of a tall matrix.
  std::int64_t qr = std::numeric_limits<std::int64_t>::max();
  /// The error in Q's first rows, beside their size, grows with the root of the number of rows.
  /// Beyond this many, single precision would leave fewer than four digits.
  std::int64_t rows_in_single = 1 << 20;
};

}  // namespace hetra::engine
