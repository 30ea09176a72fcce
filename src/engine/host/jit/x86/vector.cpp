#include "engine/host/jit/x86/vector.hpp"

#include <bit>
#include <cstring>
#include <initializer_list>

namespace hetra::engine::host::jit::x86 {
namespace {

using Xbyak::Opmask;
using Xbyak::Xmm;
using Xbyak::Ymm;

Opmask opmask(const Xbyak::Operand& field) { return Opmask(field.getIdx()); }

// An encoder for a mnemonic, by the form of its operands.
#define HETRA_ENCODER(name, ...) \
  Encoder([](Assembler& assembler, const Fields& f) { assembler.name(__VA_ARGS__); })
#define HETRA_UNARY(name) HETRA_ENCODER(name, f.result, f.first)
#define HETRA_UNARY_WITH(name) HETRA_ENCODER(name, f.result, f.first, f.immediate)
#define HETRA_BINARY(name) HETRA_ENCODER(name, f.result, f.first, f.second)
#define HETRA_BINARY_WITH(name) HETRA_ENCODER(name, f.result, f.first, f.second, f.immediate)
#define HETRA_TO_MASK(name) HETRA_ENCODER(name, opmask(f.result), f.first, f.second, f.immediate)
#define HETRA_OF_MASKS(name) \
  HETRA_ENCODER(name, opmask(f.result), opmask(f.first), opmask(f.second))
#define HETRA_BY_MASK(name) HETRA_ENCODER(name, f.result | opmask(f.third), f.first, f.second)
#define HETRA_BY_VECTOR(name) HETRA_ENCODER(name, f.result, f.first, f.second, f.third)

/// The encoders for lanes of 1, 2, 4 and 8 bytes.
using Family = std::array<Encoder, 4>;
#define HETRA_INTEGERS(form, stem) \
  Family { form(stem##b), form(stem##w), form(stem##d), form(stem##q) }
#define HETRA_WIDE(form, stem) \
  Family { nullptr, nullptr, form(stem##d), form(stem##q) }
#define HETRA_REALS(form, stem) \
  Family { nullptr, nullptr, form(stem##ps), form(stem##pd) }

using hetra::size_of;
int size_of(Vector x) { return x.listing->instructions[x.id].size; }
Encoder pick(const Family& family, std::int64_t size) {
  return family[std::countr_zero(static_cast<unsigned>(size))];
}
Encoder pick(const Family& family, Vector x) { return pick(family, size_of(x)); }

bool has_avx512(Vector x) { return x.listing->isa == Isa::avx512; }
bool is_real(Vector x) { return is_inexact(x.type); }
bool is_signed(DType type) { return kind_of(type) == Kind::signed_integer; }

/// Adds `instruction`, with these inputs.
Vector emit(Instruction instruction, DType type, std::initializer_list<Vector> inputs) {
  for (const Vector& input : inputs) instruction.inputs[instruction.arity++] = input.id;
  Listing* const listing = inputs.begin()->listing;
  return {listing, listing->add(instruction), type};
}

/// For a result like the first input.
Vector emit(Encoder encode, std::initializer_list<Vector> inputs, std::uint8_t immediate = 0) {
  const Vector& first = *inputs.begin();
  return emit({.size = static_cast<std::uint8_t>(size_of(first)),
               .encode = encode,
               .immediate = immediate,
               .takes_memory = size_of(first) != 0},
              first.type, inputs);
}

Vector emit_conversion(Encoder encode, Vector x, DType type) {
  return emit({.size = static_cast<std::uint8_t>(size_of(type)), .encode = encode}, type, {x});
}

Vector retyped(Vector x, DType type) { return {x.listing, x.id, type}; }

Vector literal(Listing& listing, DType type, std::int64_t size, const Literal& bytes) {
  const std::uint16_t slot = listing.intern(bytes);
  const auto is_it = [&](Id id) {
    return listing.instructions[id].slot == slot &&
           std::cmp_equal(listing.instructions[id].size, size);
  };
  auto found = std::ranges::find_if(listing.literal_ids, is_it);
  if (found == listing.literal_ids.end()) {
    const Id id = listing.add(
        {.opcode = Opcode::literal, .size = static_cast<std::uint8_t>(size), .slot = slot});
    found = listing.literal_ids.insert(found, id);
  }
  return {&listing, *found, type};
}

Vector with_bytes(Vector model, const Literal& bytes) {
  return literal(*model.listing, model.type, size_of(model), bytes);
}

Vector with_bits(Vector model, std::uint64_t bits) {
  return with_bytes(model, literal_of(size_of(model), [&](int) { return bits; }));
}

Vector number_of(Listing& listing, DType type, const Scalar& number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, number.to(type).bytes.data(), sizeof bits);
  return literal(listing, type, size_of(type),
                 literal_of(size_of(type), [&](int) { return bits; }));
}

Vector sign_bit(Vector model) {
  return with_bits(model, std::uint64_t{1} << (8 * size_of(model) - 1));
}

/// Keeps the low bytes of each lane.
Vector narrowed(Vector x, DType type, int size) {
  const int from = size_of(x);
  const auto result = static_cast<std::uint8_t>(size);
  if (has_avx512(x)) {
    constexpr std::array kByResult{
        Family{nullptr, HETRA_UNARY(vpmovwb), HETRA_UNARY(vpmovdb), HETRA_UNARY(vpmovqb)},
        Family{nullptr, nullptr, HETRA_UNARY(vpmovdw), HETRA_UNARY(vpmovqw)},
        Family{nullptr, nullptr, nullptr, HETRA_UNARY(vpmovqd)}};
    return emit({.size = result, .encode = pick(kByResult[size / 2], x)}, type, {x});
  }
  // Each half of the register packs its lanes to where they belong, and zeroes the rest.
  const int packed = 16 / from * size;
  const auto source = [&](int i) {
    const int place = i % 16 - i / 16 * packed;
    return place >= 0 && place < packed ? place / size * from + place % size : -1;
  };
  const Vector order = with_bytes(x, literal_of(1, source));
  if (x.listing->lanes * from <= 16) {
    return emit({.size = result, .encode = HETRA_BINARY(vpshufb)}, type, {x, order});
  }
  const Encoder join = [](Assembler& assembler, const Fields& f) {
    assembler.vextracti128(f.result, Ymm(f.first.getIdx()), 1);
    assembler.vpor(f.result, f.result, Xmm(f.first.getIdx()));
  };
  return emit({.size = result, .encode = join, .clobbers_early = true}, type,
              {emit(HETRA_BINARY(vpshufb), {x, order})});
}

/// An integer or a mask of AVX2, with lanes of another size.
Vector resized(Vector x, DType type, int size) {
  const int from = size_of(x);
  if (from == size || from == 0) return retyped(x, type);
  if (from > size) return narrowed(x, type, size);
#define HETRA_EXTENSIONS(stem)                                                            \
  std::array {                                                                            \
    Family{nullptr, HETRA_UNARY(stem##bw), HETRA_UNARY(stem##bd), HETRA_UNARY(stem##bq)}, \
        Family{nullptr, nullptr, HETRA_UNARY(stem##wd), HETRA_UNARY(stem##wq)}, Family {  \
      nullptr, nullptr, nullptr, HETRA_UNARY(stem##dq)                                    \
    }                                                                                     \
  }
  const auto by_source = kind_of(x.type) == Kind::unsigned_integer ? HETRA_EXTENSIONS(vpmovzx)
                                                                   : HETRA_EXTENSIONS(vpmovsx);
#undef HETRA_EXTENSIONS
  return emit({.size = static_cast<std::uint8_t>(size), .encode = pick(by_source[from / 2], size)},
              type, {x});
}

Vector logic(Encoder on_vectors, Encoder on_mask_registers, Vector a, Vector b) {
  const int size = std::max(size_of(a), size_of(b));
  a = resized(a, a.type, size);
  b = resized(b, b.type, size);
  return emit(size == 0 ? on_mask_registers : on_vectors, {a, b});
}

/// Numbered as the instructions want them.
enum class Predicate : std::uint8_t { equal = 0, less = 1, less_equal = 2, not_equal = 4 };

Vector compare(Predicate predicate, Vector a, Vector b) {
  const auto immediate = static_cast<std::uint8_t>(predicate);
  if (has_avx512(a)) {
    const Family family = is_real(a)          ? HETRA_REALS(HETRA_TO_MASK, vcmp)
                          : is_signed(a.type) ? HETRA_INTEGERS(HETRA_TO_MASK, vpcmp)
                                              : HETRA_INTEGERS(HETRA_TO_MASK, vpcmpu);
    return emit({.encode = pick(family, a), .immediate = immediate, .takes_memory = true},
                DType::boolean, {a, b});
  }
  const auto test = [&](const Family& family, Vector x, Vector y) {
    return retyped(emit(pick(family, x), {x, y}, immediate), DType::boolean);
  };
  if (is_real(a)) return test(HETRA_REALS(HETRA_BINARY_WITH, vcmp), a, b);
  if (predicate == Predicate::equal || predicate == Predicate::not_equal) {
    const Vector equal = test(HETRA_INTEGERS(HETRA_BINARY, vpcmpeq), a, b);
    return predicate == Predicate::equal ? equal : ~equal;
  }
  if (!is_signed(a.type)) {
    a = a ^ sign_bit(a);
    b = b ^ sign_bit(b);
  }
  constexpr Family kGreater = HETRA_INTEGERS(HETRA_BINARY, vpcmpgt);
  return predicate == Predicate::less ? test(kGreater, b, a) : ~test(kGreater, a, b);
}

Vector high_half(Vector x) { return emit(HETRA_UNARY_WITH(vpsrlq), {x}, 32); }

/// For AVX2. Each half becomes the fraction of a float, and the sum of the two is rounded once.
Vector float64_from_halves(Vector x) {
  const std::uint64_t bias = is_signed(x.type) ? 0x8000'0000 : 0;
  const Vector low =
      emit(HETRA_BINARY_WITH(vpblendd), {x, with_bits(x, 0x4330'0000'0000'0000)}, 0b1010'1010);
  const Vector high =
      retyped(high_half(x) ^ with_bits(x, 0x4530'0000'0000'0000 | bias), DType::float64);
  return (high - with_bits(high, 0x4530'0000'0010'0000 | bias)) + retyped(low, DType::float64);
}

Vector real_from_integer(Vector x, DType type) {
  const bool is_double = type == DType::float64;
  if (x.type <= DType::int32) {
    return emit_conversion(is_double ? HETRA_UNARY(vcvtdq2pd) : HETRA_UNARY(vcvtdq2ps),
                           convert(x, DType::int32), type);
  }
  if (!has_avx512(x)) return float64_from_halves(resized(x, x.type, 8));
  constexpr std::array kToFloat{HETRA_UNARY(vcvtudq2ps), HETRA_UNARY(vcvtqq2ps),
                                HETRA_UNARY(vcvtuqq2ps)};
  constexpr std::array kToDouble{HETRA_UNARY(vcvtudq2pd), HETRA_UNARY(vcvtqq2pd),
                                 HETRA_UNARY(vcvtuqq2pd)};
  const std::size_t source = index_of(x.type) - index_of(DType::uint32);
  return emit_conversion((is_double ? kToDouble : kToFloat)[source], x, type);
}

/// For AVX-512. Lane `i` of the result is lane `source(i)` of `low` and `high` laid end to end.
template <class Source>
Vector permuted(Vector low, Vector high, const Source& source) {
  const int words = size_of(low) / 4;
  const Vector order =
      with_bytes(low, literal_of(4, [&](int i) { return source(i / words) * words + i % words; }));
  const Encoder permute = [](Assembler& assembler, const Fields& f) {
    assembler.vmovaps(f.result, f.first);
    assembler.vpermt2ps(f.result, f.third, f.second);
  };
  return emit({.size = static_cast<std::uint8_t>(size_of(low)),
               .encode = permute,
               .takes_memory = true,
               .clobbers_early = true},
              low.type, {low, high, order});
}

/// For AVX2, whose shuffles stay within 16 bytes: the two low halves, and the two high ones.
std::pair<Vector, Vector> exchange_halves(Vector a, Vector b) {
  if (a.listing->lanes * size_of(a) == 16) return {a, b};
  const Encoder exchange = HETRA_ENCODER(vperm2f128, Ymm(f.result.getIdx()), Ymm(f.first.getIdx()),
                                         f.second, f.immediate);
  return {emit(exchange, {a, b}, 0x20), emit(exchange, {a, b}, 0x31)};
}

constexpr Family kUnpackLow = HETRA_REALS(HETRA_BINARY, vunpckl);
constexpr Family kUnpackHigh = HETRA_REALS(HETRA_BINARY, vunpckh);

}  // namespace

Vector like(Vector model, const Scalar& number) {
  return number_of(*model.listing, model.type, number);
}

Vector lane_numbers(Listing& listing) {
  return literal(listing, DType::int64, 8, literal_of(8, [](int i) { return i; }));
}

Vector operator+(Vector a, Vector b) {
  return emit(
      pick(is_real(a) ? HETRA_REALS(HETRA_BINARY, vadd) : HETRA_INTEGERS(HETRA_BINARY, vpadd), a),
      {a, b});
}

Vector operator-(Vector a, Vector b) {
  return emit(
      pick(is_real(a) ? HETRA_REALS(HETRA_BINARY, vsub) : HETRA_INTEGERS(HETRA_BINARY, vpsub), a),
      {a, b});
}

Vector operator-(Vector x) { return is_real(x) ? x ^ sign_bit(x) : like(x, 0) - x; }

Vector operator*(Vector a, Vector b) {
  if (is_real(a)) return emit(pick(HETRA_REALS(HETRA_BINARY, vmul), a), {a, b});
  if (size_of(a) < 8 || has_avx512(a)) {
    return emit(
        pick({nullptr, HETRA_BINARY(vpmullw), HETRA_BINARY(vpmulld), HETRA_BINARY(vpmullq)}, a),
        {a, b});
  }
  const auto of_low_halves = [](Vector x, Vector y) {
    return emit(HETRA_BINARY(vpmuludq), {x, y});
  };
  const Vector crossed = of_low_halves(high_half(a), b) + of_low_halves(a, high_half(b));
  return of_low_halves(a, b) + emit(HETRA_UNARY_WITH(vpsllq), {crossed}, 32);
}

Vector operator/(Vector a, Vector b) {
  return emit(pick(HETRA_REALS(HETRA_BINARY, vdiv), a), {a, b});
}

Vector operator&(Vector a, Vector b) {
  return logic(HETRA_BINARY(vandps), HETRA_OF_MASKS(kandq), a, b);
}
Vector operator|(Vector a, Vector b) {
  return logic(HETRA_BINARY(vorps), HETRA_OF_MASKS(korq), a, b);
}
Vector operator^(Vector a, Vector b) {
  return logic(HETRA_BINARY(vxorps), HETRA_OF_MASKS(kxorq), a, b);
}

Vector operator~(Vector x) {
  if (size_of(x) == 0) return emit(HETRA_ENCODER(knotq, opmask(f.result), opmask(f.first)), {x});
  return x ^ with_bits(x, ~std::uint64_t{0});
}

Vector operator<<(Vector a, Vector b) {
  return emit(pick(HETRA_WIDE(HETRA_BINARY, vpsllv), a), {a, b});
}

Vector operator>>(Vector a, Vector b) {
  return emit(
      pick(is_signed(a.type) ? HETRA_WIDE(HETRA_BINARY, vpsrav) : HETRA_WIDE(HETRA_BINARY, vpsrlv),
           a),
      {a, b});
}

Vector operator==(Vector a, Vector b) { return compare(Predicate::equal, a, b); }
Vector operator!=(Vector a, Vector b) { return compare(Predicate::not_equal, a, b); }
Vector operator<(Vector a, Vector b) { return compare(Predicate::less, a, b); }
Vector operator<=(Vector a, Vector b) { return compare(Predicate::less_equal, a, b); }

Vector select(Vector mask, Vector if_true, Vector if_false) {
  if (if_true.type == DType::boolean) return if_false ^ (mask & (if_true ^ if_false));
  if (has_avx512(mask)) {
    return emit(pick(HETRA_INTEGERS(HETRA_BY_MASK, vpblendm), if_true), {if_false, if_true, mask});
  }
  return emit(size_of(if_true) >= 4 ? HETRA_BY_VECTOR(vblendvps) : HETRA_BY_VECTOR(vpblendvb),
              {if_false, if_true, resized(mask, mask.type, size_of(if_true))});
}

Vector lesser(Vector a, Vector b) { return emit(pick(HETRA_REALS(HETRA_BINARY, vmin), a), {a, b}); }
Vector greater(Vector a, Vector b) {
  return emit(pick(HETRA_REALS(HETRA_BINARY, vmax), a), {a, b});
}
Vector sqrt(Vector x) { return emit(pick(HETRA_REALS(HETRA_UNARY, vsqrt), x), {x}); }

Vector round(Vector x, Rounding rounding) {
  const Family family = has_avx512(x) ? HETRA_REALS(HETRA_UNARY_WITH, vrndscale)
                                      : HETRA_REALS(HETRA_UNARY_WITH, vround);
  return emit(pick(family, x), {x}, static_cast<std::uint8_t>(rounding));
}

bool can_convert(DType from, DType to, Isa isa) {
  if (to == DType::float16) return from == DType::float32;
  if (is_inexact(from) && is_integer(to)) {
    return to == DType::int32 || (to == DType::int64 && isa == Isa::avx512);
  }
  return !is_integer(from) || to != DType::float32 || from <= DType::int32 || isa == Isa::avx512;
}

Vector convert(Vector x, DType type) {
  const auto size = static_cast<std::uint8_t>(size_of(type));
  if (x.type == type) return x;
  if (type == DType::boolean) return x != like(x, 0);
  if (x.type == DType::boolean) {
    return select(x, number_of(*x.listing, type, 1), number_of(*x.listing, type, 0));
  }
  if (is_integer(x.type)) {
    return is_integer(type) ? resized(x, type, size) : real_from_integer(x, type);
  }
  if (x.type == DType::float16) return emit_conversion(HETRA_UNARY(vcvtph2ps), x, type);
  if (type == DType::float16) return emit_conversion(HETRA_UNARY_WITH(vcvtps2ph), x, type);
  const bool is_double = x.type == DType::float64;
  const Encoder encode =
      type == DType::int32   ? is_double ? HETRA_UNARY(vcvttpd2dq) : HETRA_UNARY(vcvttps2dq)
      : type == DType::int64 ? is_double ? HETRA_UNARY(vcvttpd2qq) : HETRA_UNARY(vcvttps2qq)
      : is_double            ? HETRA_UNARY(vcvtpd2ps)
                             : HETRA_UNARY(vcvtps2pd);
  return emit_conversion(encode, x, type);
}

std::pair<Vector, Vector> deinterleave(Vector low, Vector high) {
  if (has_avx512(low)) {
    return {permuted(low, high, [](int i) { return 2 * i; }),
            permuted(low, high, [](int i) { return 2 * i + 1; })};
  }
  const auto [a, b] = exchange_halves(low, high);
  if (size_of(a) == 8) return {emit(kUnpackLow[3], {a, b}), emit(kUnpackHigh[3], {a, b})};
  const Encoder shuffle = HETRA_BINARY_WITH(vshufps);
  return {emit(shuffle, {a, b}, 0b10'00'10'00), emit(shuffle, {a, b}, 0b11'01'11'01)};
}

std::pair<Vector, Vector> interleave(Vector real, Vector imag) {
  if (has_avx512(real)) {
    const int lanes = real.listing->lanes;
    return {permuted(real, imag, [&](int i) { return i / 2 + i % 2 * lanes; }),
            permuted(real, imag, [&](int i) { return (lanes + i) / 2 + i % 2 * lanes; })};
  }
  const Vector low = emit(pick(kUnpackLow, real), {real, imag});
  return exchange_halves(low, emit(pick(kUnpackHigh, real), {real, imag}));
}

}  // namespace hetra::engine::host::jit::x86
