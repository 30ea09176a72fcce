// From a graph's nodes to a listing.

#include <limits>
#include <ranges>

#include "engine/host/jit/x86/generate.hpp"
#include "engine/host/jit/x86/vector.hpp"
#include "expr/ops.hpp"

namespace hetra::engine::host::jit::x86 {
namespace {

using namespace expr;  // NOLINT(google-build-using-namespace): the recipes name its type sets.

/// A node's value. Only a complex one has an imaginary part.
struct Number {
  Number() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most recipes give one vector.
  Number(Vector re, Vector im = {}) : re(re), im(im) {}
  explicit Number(const std::pair<Vector, Vector>& parts) : re(parts.first), im(parts.second) {}

  Vector re;
  Vector im;
};

/// An operation as vector instructions. It takes the steps of its body in expr/bodies.
struct Recipe {
  Op op;
  TypeSet types;
  Number (*follow)(const Number& z, const Number& w);
  /// Those of `types` that AVX2 lacks the instructions for.
  TypeSet only_avx512 = 0;
};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr TypeSet kBytes = only(DType::int8) | only(DType::uint8);
constexpr TypeSet kWideIntegers = only(DType::int32) | only(DType::uint32) | kInteger64;
constexpr TypeSet kPlain = kInteger | kReal;

Vector is_nan(Vector x) { return x != x; }
Vector sign_of(Vector x) { return x & like(x, -0.0); }
Vector magnitude(Vector x) { return x ^ sign_of(x); }
Vector is_infinite(Vector x) { return magnitude(x) == like(x, kInfinity); }
Vector is_finite(Vector x) { return magnitude(x) < like(x, kInfinity); }
Number product(const Number& z, const Number& w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

// The operands are `a` and `b`, or if they are complex `z` and `w`.
#define HETRA_RECIPE(name, types, result, ...)                        \
  Recipe {                                                            \
    Op::name, types,                                                  \
        [](const Number& z, const Number& w) {                        \
          [[maybe_unused]] const auto [a, b] = std::pair(z.re, w.re); \
          return Number result;                                       \
        },                                                            \
        __VA_ARGS__                                                   \
  }

// clang-format off
constexpr std::array kRecipes{
  HETRA_RECIPE(add, kBool, (a | b)),
  HETRA_RECIPE(add, kPlain, (a + b)),
  HETRA_RECIPE(add, kComplex, (z.re + w.re, z.im + w.im)),
  HETRA_RECIPE(subtract, kPlain, (a - b)),
  HETRA_RECIPE(subtract, kComplex, (z.re - w.re, z.im - w.im)),
  HETRA_RECIPE(multiply, kBool, (a & b)),
  HETRA_RECIPE(multiply, kPlain & ~kBytes, (a * b)),
  HETRA_RECIPE(multiply, kComplex, (product(z, w))),
  HETRA_RECIPE(square, kPlain & ~kBytes, (a * a)),
  HETRA_RECIPE(square, kComplex, (product(z, z))),
  HETRA_RECIPE(divide, kReal, (a / b)),
  HETRA_RECIPE(reciprocal, kReal, (like(a, 1) / a)),
  HETRA_RECIPE(sqrt, kReal, (sqrt(a))),
  HETRA_RECIPE(rsqrt, kReal, (like(a, 1) / sqrt(a))),
  HETRA_RECIPE(negative, kPlain, (-a)),
  HETRA_RECIPE(negative, kComplex, (-z.re, -z.im)),
  HETRA_RECIPE(positive, kNumber, (z)),
  HETRA_RECIPE(abs, kBool | kUnsigned, (a)),
  HETRA_RECIPE(abs, kSigned, (select(a < like(a, 0), -a, a))),
  HETRA_RECIPE(abs, kReal, (magnitude(a))),
  HETRA_RECIPE(real, kAny, (z.re)),
  HETRA_RECIPE(imag, kComplex, (z.im)),
  HETRA_RECIPE(conj, kPlain, (a)),
  HETRA_RECIPE(conj, kComplex, (z.re, -z.im)),

  HETRA_RECIPE(floor, kReal, (round(a, Rounding::down))),
  HETRA_RECIPE(ceil, kReal, (round(a, Rounding::up))),
  HETRA_RECIPE(trunc, kReal, (round(a, Rounding::to_zero))),
  HETRA_RECIPE(round, kReal, (round(a, Rounding::nearest))),
  HETRA_RECIPE(sign, kReal,
               (select(a == like(a, 0), like(a, 0), select(is_nan(a), a, sign_of(a) | like(a, 1))))),
  HETRA_RECIPE(signbit, kReal, ((sign_of(a) | like(a, 1)) < like(a, 0))),
  HETRA_RECIPE(copysign, kReal, (magnitude(a) | sign_of(b))),

  HETRA_RECIPE(equal, kPlain, (a == b)),
  HETRA_RECIPE(equal, kBool, (~(a ^ b))),
  HETRA_RECIPE(equal, kComplex, ((z.re == w.re) & (z.im == w.im))),
  HETRA_RECIPE(not_equal, kPlain, (a != b)),
  HETRA_RECIPE(not_equal, kBool, (a ^ b)),
  HETRA_RECIPE(not_equal, kComplex, ((z.re != w.re) | (z.im != w.im))),
  HETRA_RECIPE(less, kPlain, (a < b)),
  HETRA_RECIPE(less_equal, kPlain, (a <= b)),
  HETRA_RECIPE(greater, kPlain, (b < a)),
  HETRA_RECIPE(greater_equal, kPlain, (b <= a)),
  HETRA_RECIPE(isnan, kReal, (is_nan(a))),
  HETRA_RECIPE(isnan, kComplex, (is_nan(z.re) | is_nan(z.im))),
  HETRA_RECIPE(isinf, kReal, (is_infinite(a))),
  HETRA_RECIPE(isinf, kComplex, (is_infinite(z.re) | is_infinite(z.im))),
  HETRA_RECIPE(isfinite, kReal, (is_finite(a))),
  HETRA_RECIPE(isfinite, kComplex, (is_finite(z.re) & is_finite(z.im))),

  HETRA_RECIPE(minimum, kBool, (a & b)),
  HETRA_RECIPE(minimum, kInteger, (select(a < b, a, b))),
  HETRA_RECIPE(minimum, kReal, (select(is_nan(a), a, lesser(a, b)))),
  HETRA_RECIPE(maximum, kBool, (a | b)),
  HETRA_RECIPE(maximum, kInteger, (select(b < a, a, b))),
  HETRA_RECIPE(maximum, kReal, (select(is_nan(a), a, greater(a, b)))),
  HETRA_RECIPE(fmin, kReal, (select((a <= b) | is_nan(b), a, b))),
  HETRA_RECIPE(fmax, kReal, (select((b <= a) | is_nan(b), a, b))),
  HETRA_RECIPE(beats_least, kInteger, (a < b)),
  HETRA_RECIPE(beats_least, kReal, (~((b <= a) | is_nan(b)))),
  HETRA_RECIPE(beats_greatest, kInteger, (b < a)),
  HETRA_RECIPE(beats_greatest, kReal, (~((a <= b) | is_nan(b)))),

  HETRA_RECIPE(logical_and, kBool, (a & b)),
  HETRA_RECIPE(logical_or, kBool, (a | b)),
  HETRA_RECIPE(logical_xor, kBool, (a ^ b)),
  HETRA_RECIPE(logical_not, kBool, (~a)),
  HETRA_RECIPE(bitwise_and, kBool | kInteger, (a & b)),
  HETRA_RECIPE(bitwise_or, kBool | kInteger, (a | b)),
  HETRA_RECIPE(bitwise_xor, kBool | kInteger, (a ^ b)),
  HETRA_RECIPE(bitwise_invert, kBool | kInteger, (~a)),
  HETRA_RECIPE(bitwise_left_shift, kWideIntegers, (a << b)),
  HETRA_RECIPE(bitwise_right_shift, kWideIntegers, (a >> b), only(DType::int64)),
};
// clang-format on
#undef HETRA_RECIPE

/// Null if there is none.
const Recipe* recipe_for(Op op, DType type) {
  static constexpr auto kIndex = [] {
    std::array<std::array<const Recipe*, kDTypes.size()>, kOps.size()> index{};
    for (const Recipe& recipe : kRecipes) {
      for (std::size_t type = 0; type < kDTypes.size(); ++type) {
        if (contains(recipe.types, static_cast<DType>(type))) {
          index[static_cast<std::size_t>(recipe.op)][type] = &recipe;
        }
      }
    }
    return index;
  }();
  return kIndex[static_cast<std::size_t>(op)][index_of(type)];
}

std::uint8_t lane_size(DType type) { return static_cast<std::uint8_t>(size_of(real_type(type))); }

class Lowering {
 public:
  Lowering(std::span<const Access> accesses, Listing& listing)
      : accesses_(accesses), listing_(listing) {}

  void add(std::span<const Node> nodes) {
    values_.reserve(nodes.size());
    for (const Node& node : nodes) values_.push_back(value_of(node));
  }

 private:
  Number value_of(const Node& node) {
    const auto input = [&](std::size_t k) { return values_[node.inputs[k < node.arity ? k : 0]]; };
    switch (node.action) {
      case Action::load:
        return load(node);
      case Action::position:
        return position(node.slot);
      case Action::constant:
        return read({.opcode = Opcode::constant, .slot = node.slot}, node.type);
      case Action::cast:
        return convert(input(0).re, node.type);
      case Action::apply: {
        const DType part = input(0).re.type;
        const bool has_parts = input(0).im.listing != nullptr;
        const DType whole = part == DType::float32 ? DType::complex64 : DType::complex128;
        return recipe_for(node.op, has_parts ? whole : part)->follow(input(0), input(1));
      }
      case Action::select: {
        const Vector re = select(input(0).re, input(1).re, input(2).re);
        return {re,
                is_complex(node.type) ? select(input(0).re, input(1).im, input(2).im) : Vector()};
      }
      case Action::compose:
        return {input(0).re, input(1).re};
      case Action::store:
        store(node, input(0));
        break;
      case Action::gather:
      case Action::scatter:
      case Action::search:
      case Action::table:
      case Action::argument:
      case Action::call:
      case Action::fold:
        break;
    }
    return {};
  }

  /// Adds an instruction without inputs that gives `type`, or its real part.
  Vector source(Instruction instruction, DType type) {
    instruction.size = lane_size(type);
    return convert({&listing_, listing_.add(instruction), as_stored(real_type(type))},
                   real_type(type));
  }

  /// Likewise, and for a complex type again for the imaginary part.
  Number read(Instruction instruction, DType type) {
    const Vector re = source(instruction, type);
    instruction.offset += lane_size(type);
    return {re, is_complex(type) ? source(instruction, type) : Vector()};
  }

  Instruction transfer(Opcode opcode, const Node& node, Layout layout) const {
    return {.opcode = opcode,
            .level = layout == Layout::broadcast ? Level::row : Level::element,
            .size = lane_size(node.type),
            .layout = layout,
            .stride = accesses_[node.slot].stride,
            .slot = node.slot,
            .offset = static_cast<std::int32_t>(node.shift * size_of(node.type))};
  }

  Number load(const Node& node) {
    const StrideClass stride = accesses_[node.slot].stride;
    const auto load_as = [&](Layout layout) { return transfer(Opcode::load, node, layout); };
    if (stride == 0) return read(load_as(Layout::broadcast), node.type);
    if (stride == 1 && is_complex(node.type)) {
      const Vector low = source(load_as(Layout::low_pairs), node.type);
      return Number(deinterleave(low, source(load_as(Layout::high_pairs), node.type)));
    }
    const bool is_near = stride != kAnyStride && !is_complex(node.type);
    return read(load_as(stride == 1 ? Layout::contiguous
                        : is_near   ? Layout::spaced
                                    : Layout::scattered),
                node.type);
  }

  void store(const Node& node, const Number& value) {
    const auto write = [&](Vector part, Layout layout, int offset = 0) {
      const Opcode opcode = accesses_[node.slot].is_summed ? Opcode::accumulate : Opcode::store;
      Instruction instruction = transfer(opcode, node, layout);
      instruction.offset += offset;
      instruction.inputs[instruction.arity++] = convert(part, as_stored(part.type)).id;
      listing_.add(instruction);
    };
    const bool is_contiguous = accesses_[node.slot].stride == 1;
    if (is_complex(node.type) && is_contiguous) {
      const auto [low, high] = interleave(value.re, value.im);
      write(low, Layout::low_pairs);
      write(high, Layout::high_pairs);
      return;
    }
    write(value.re, is_contiguous ? Layout::contiguous : Layout::scattered);
    if (is_complex(node.type)) write(value.im, Layout::scattered, lane_size(node.type));
  }

  Vector position(std::uint16_t slot) {
    const auto number = [&](Opcode opcode, Level level) {
      return source({.opcode = opcode, .level = level, .slot = slot}, DType::int64);
    };
    const Vector start = number(Opcode::start, Level::row);
    if (accesses_[slot].stride == 0) return start;
    const Vector column = number(Opcode::column, Level::element);
    if (accesses_[slot].stride == 1) return column + (start + lane_numbers(listing_));
    return (column + lane_numbers(listing_)) * number(Opcode::step, Level::call) + start;
  }

  std::span<const Access> accesses_;
  Listing& listing_;
  std::vector<Number> values_;
};

void drop_unused(std::vector<Instruction>& instructions) {
  std::vector<bool> is_used(instructions.size());
  for (std::size_t i = instructions.size(); i-- > 0;) {
    if (instructions[i].is_output()) is_used[i] = true;
    if (!is_used[i]) continue;
    for (const Id input : instructions[i].used()) is_used[input] = true;
  }
  std::vector<Id> new_ids(instructions.size());
  Id count = 0;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (!is_used[i]) continue;
    for (Id& input : instructions[i].inputs) input = new_ids[input];
    instructions[count] = instructions[i];
    new_ids[i] = count++;
  }
  instructions.resize(count);
}

}  // namespace

bool can_compute(const Node& node, DType input, Isa isa) {
  if (node.action == Action::cast) return can_convert(input, node.type, isa);
  if (node.action != Action::apply) {
    return node.action == Action::position || node.action == Action::constant ||
           node.action == Action::select || node.action == Action::compose;
  }
  const Recipe* const recipe = recipe_for(node.op, input);
  return recipe != nullptr && (isa == Isa::avx512 || !contains(recipe->only_avx512, input));
}

Listing lower(const Description& description, Isa isa) {
  const int widest =
      std::ranges::max(description.nodes | std::views::transform([](const Node& node) {
                         return lane_size(node.type);
                       }));
  Listing listing(isa, (isa == Isa::avx512 ? 64 : 32) / widest);
  listing.instructions.reserve(2 * description.nodes.size());
  Lowering(description.accesses, listing).add(description.nodes);
  drop_unused(listing.instructions);
  return listing;
}

}  // namespace hetra::engine::host::jit::x86
