// The prelude of every kernel, after that of its dialect.
//
// The files in this folder are in the subset of C that CUDA C++ and OpenCL C share, with holes that
// the .cpp file of a like name fills; substitute.hpp has the syntax. In a signature, the holes
// come from parameters.hpp. Statements that depend on a graph come from emitter.hpp.
//
// A pack is a struct of neighbouring elements, `at[0]` to `at[WIDTH - 1]`, that moves in one
// access. A work-item handles DEPTH packs at a time; `u` counts those, and `v` their elements.

typedef unsigned char Bool;
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned int u32;
typedef unsigned short f16;

// For the scalar bodies: see src/expr/bodies/all.inc.
typedef Bool Mask;
#define ANY
#define SELECT(mask, a, b) ((mask) ? (a) : (b))
#define BRANCH SELECT
#define ROUNDED
#if defined(__CUDACC_RTC__) || defined(__NV_CL_C_VERSION)
FUNCTION u32 OPAQUE(u32 x) { u32 y; asm("mov.b32 %0, %1;" : "=r"(y) : "r"(x)); return y; }
#else
#define OPAQUE
#endif

#define GROUP_SIZE ${group_size}
// Work that is too large for one launch goes in several. Each kernel's last parameter is then the
// number of work-groups in the launches before.
#if ${is_split}
#define GROUP_ID (first_group + (idx)GROUP_IN_LAUNCH)
#else
#define GROUP_ID GROUP_IN_LAUNCH
#endif

// `idx` is the type of indices. `DIVISOR(d)` declares a positive one as a parameter, together with
// what `DIVIDE(n, d)` needs.
#if ${is_wide}
typedef i64 idx;
#define DIVISOR(d) idx d
#define DIVIDE(n, d) ((n) / d)
#else
// Division by a multiplication and a shift (Granlund and Montgomery), exact for n below 2^31.
typedef i32 idx;
#define DIVISOR(d) idx d, u32 d##_magic, u32 d##_shift
#define DIVIDE(n, d) ((idx)((MUL_HI((u32)(n), d##_magic) + (u32)(n)) >> d##_shift))
#endif
// Takes the last axis off a flat index: declares `coordinate` as `index % extent`, and leaves
// `index / extent` in `index`.
#define UNRAVEL(coordinate, index, extent) \
  idx coordinate = index; index = DIVIDE(index, extent); coordinate -= index * extent

// Sets `other` to the `mine` of the work-item whose id differs in the bit `gap`. `scratch` is local
// memory with room for one value per work-item.
#define EXCHANGE(other, mine, gap, scratch) \
  if (gap < WARP) { other = shuffled(mine, gap); } else { \
    BARRIER(); (scratch)[LOCAL_ID] = mine; BARRIER(); other = (scratch)[LOCAL_ID ^ gap]; \
  }
