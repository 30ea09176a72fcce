// The scalar bodies, in the subset of C that C++, CUDA C++ and OpenCL C share.
//
// `FOR(types) result name(...) {...}` defines a function for each type `T` of a set from
// expr/type_set.hpp, and `RECORD name {...};` a struct for each type. `name<T>` or `name<R>` refers
// to one. `R` is the type of a complex T's parts, or T itself. `U` is the unsigned type, of at
// least 32 bits, in which an integer T wraps. `Bool` is a byte that is 0 or 1, and `i64` is int64.
// `EXP_OVERFLOWS_EARLY` is false where the maths library's `exp` is known to be right near its
// limit. `ROUNDED` marks the products of a sum that stands beside a difference, which GCC would
// otherwise contract into one instruction, whatever its flags say. `OPAQUE` hides from NVIDIA's
// compiler how a 32-bit word was computed.
//
// The special functions are written so that the host can also take a vector for `T`, whose `R` is
// one element. They have no `if` or `?:`. A comparison gives a `Mask`, which has `&`, `|` and `!`.
// `SELECT(mask, a, b)` chooses in each lane, and so does `BRANCH`, which skips a side that no lane
// takes. `ANY(mask)` keeps a loop going, and `UNROLL` unrolls one.
//
// The host compiles these files as templates, so a name must be defined before it is used. The
// kernel generator gets them as text, and copies only what a kernel needs.

// clang-format off
#include "expr/bodies/numbers.inc"
#include "expr/bodies/comparison.inc"
#include "expr/bodies/bits.inc"
#include "expr/bodies/functions.inc"
#include "expr/bodies/arithmetic.inc"
#include "expr/bodies/rounding.inc"
#include "expr/bodies/exponentials.inc"
#include "expr/bodies/inverses.inc"
#include "expr/bodies/series.inc"
#include "expr/bodies/coefficients.inc"
#include "expr/bodies/error_functions.inc"
#include "expr/bodies/gamma.inc"
#include "expr/bodies/incomplete_gamma.inc"
#include "expr/bodies/bessel.inc"
#include "expr/bodies/random.inc"
#include "expr/bodies/keys.inc"
#include "expr/bodies/reducers.inc"
// clang-format on
