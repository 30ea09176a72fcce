#include "driver/spirv.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "base/arithmetic.hpp"
#include "base/text.hpp"

namespace hetra {
namespace driver {
namespace {

using Word = std::uint32_t;
using ArgumentKind = ArgumentKind;

// From the SPIR-V specification.
constexpr Word kMagic = 0x07230203;
constexpr std::size_t kHeaderWords = 5;
constexpr Word kSpecIdDecoration = 1;
constexpr Word kPackedDecoration = 10;
constexpr Word kUniformConstantStorage = 0;
constexpr Word kWorkgroupStorage = 4;
constexpr Word kCrossWorkgroupStorage = 5;
constexpr Word kFunctionStorage = 7;

// NOLINTNEXTLINE(performance-enum-size): any 16 bits are cast to it.
enum class Opcode : std::uint16_t {
  name = 5,
  entry_point = 15,
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_image = 25,
  type_sampler = 26,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  type_queue = 37,
  type_pipe = 38,
  constant = 43,
  spec_constant_true = 48,
  spec_constant_false = 49,
  spec_constant = 50,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  decorate = 71,
};

[[noreturn]] void malformed(const char* reason) {
  fail(Errc::value, "this is not a SPIR-V module: ", reason,
       "; pass the bytes of a whole .spv file");
}

std::vector<Word> words_of(std::string_view bytes) {
  if (bytes.size() % sizeof(Word) != 0 || bytes.size() <= kHeaderWords * sizeof(Word)) {
    malformed("its length is wrong");
  }
  std::vector<Word> words(bytes.size() / sizeof(Word));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != kMagic) malformed("it does not start with the magic number");
  return words;
}

class Operands {
 public:
  explicit Operands(std::span<const Word> words) : words_(words) {}

  Word operator[](std::size_t index) const { return from(index).front(); }
  std::span<const Word> after(std::size_t index) const { return from(index).subspan(1); }
  std::string text(std::size_t index) const {
    const auto* start = reinterpret_cast<const char*>(from(index).data());
    return {start, strnlen(start, from(index).size_bytes())};
  }
  Scalar number(std::size_t index, DType type) const {
    if (std::cmp_less(from(index).size_bytes(), size_of(type))) malformed("a number is cut short");
    return Scalar::load(type, from(index).data());
  }

 private:
  std::span<const Word> from(std::size_t index) const {
    if (index >= words_.size()) malformed("an instruction lacks an operand");
    return words_.subspan(index);
  }

  std::span<const Word> words_;
};

/// A type in memory, by OpenCL C's rules. A size of zero is unknown.
struct Footprint {
  std::size_t size = 0;
  std::size_t alignment = 1;
};

/// Relies on the order of a module: names and decorations, then types and constants, then code.
class Reader {
 public:
  explicit Reader(SpirvModule& module) : module_(module) {}

  void read(Opcode opcode, Operands operands) {
    switch (opcode) {
      case Opcode::name:
        names_[operands[0]] = operands.text(1);
        break;
      case Opcode::entry_point:
        entries_[operands[1]] = operands.text(2);
        break;
      case Opcode::decorate:
        if (operands[1] == kSpecIdDecoration) spec_ids_[operands[0]] = operands[2];
        if (operands[1] == kPackedDecoration) packed_.insert(operands[0]);
        break;
      case Opcode::type_bool:
        add_number(operands[0], Kind::boolean, 8);
        break;
      case Opcode::type_int:
        add_number(operands[0], operands[2] != 0 ? Kind::signed_integer : Kind::unsigned_integer,
                   operands[1]);
        break;
      case Opcode::type_float:
        add_number(operands[0], Kind::real, operands[1]);
        break;
      case Opcode::type_vector:
        add_vector(operands[0], footprints_[operands[1]], operands[2]);
        break;
      case Opcode::type_array:
        add_array(operands[0], footprints_[operands[1]], constants_[operands[2]]);
        break;
      case Opcode::type_struct:
        add_struct(operands[0], operands.after(0));
        break;
      case Opcode::type_pointer:
        add_pointer(operands[0], operands[1], operands[2]);
        break;
      case Opcode::type_image:
      case Opcode::type_sampler:
      case Opcode::type_queue:
      case Opcode::type_pipe:
        types_[operands[0]].is_opaque = true;
        break;
      case Opcode::constant:
        constants_[operands[1]] = operands[2];
        break;
      case Opcode::spec_constant_true:
      case Opcode::spec_constant_false:
        add_constant(operands[1],
                     Scalar(opcode == Opcode::spec_constant_true).typed(DType::boolean));
        break;
      case Opcode::spec_constant:
        if (const auto type = numbers_.find(operands[0]); type != numbers_.end()) {
          add_constant(operands[1], operands.number(2, type->second));
        }
        break;
      case Opcode::function:
        in_function_ = true;
        kernel_ =
            entries_.contains(operands[1]) ? &module_.signatures[entries_[operands[1]]] : nullptr;
        entries_.erase(operands[1]);
        break;
      case Opcode::function_parameter:
        if (kernel_ != nullptr) {
          kernel_->parameters.push_back(types_[operands[0]]);
          kernel_->parameters.back().declaration = names_[operands[1]];
        }
        break;
      case Opcode::function_end:
        in_function_ = false;
        break;
    }
  }

  bool is_complete() const { return !in_function_ && entries_.empty(); }

 private:
  void add_number(Word id, Kind kind, Word bits) {
    const auto* type = std::ranges::find_if(kDTypes, [&](const DTypeInfo& info) {
      return info.kind == kind && info.size * 8U == bits;
    });
    if (type == kDTypes.end()) return;
    numbers_[id] = static_cast<DType>(type - kDTypes.begin());
    types_[id] = {kind == Kind::real ? ArgumentKind::real : ArgumentKind::integer, type->size};
    footprints_[id] = {type->size, type->size};
  }

  void add_composite(Word id, Footprint footprint) {
    footprints_[id] = footprint;
    types_[id] = {ArgumentKind::bytes, footprint.size};
  }

  void add_vector(Word id, Footprint lane, Word lanes) {
    const std::size_t size = lane.size * (lanes == 3 ? 4 : lanes);
    add_composite(id, {size, std::max<std::size_t>(size, 1)});
  }

  void add_array(Word id, Footprint element, Word length) {
    add_composite(id, {element.size * length, element.alignment});
  }

  void add_struct(Word id, std::span<const Word> members) {
    Footprint whole;
    for (const Word member : members) {
      const Footprint part = footprints_[member];
      if (part.size == 0) return add_composite(id, {});
      const std::size_t alignment = packed_.contains(id) ? 1 : part.alignment;
      whole = {round_up(whole.size, alignment) + part.size, std::max(whole.alignment, alignment)};
    }
    add_composite(id, {round_up(whole.size, whole.alignment), whole.alignment});
  }

  void add_pointer(Word id, Word storage, Word target) {
    footprints_[id] = {sizeof(void*), alignof(void*)};
    if (storage == kCrossWorkgroupStorage || storage == kUniformConstantStorage) {
      types_[id].kind = ArgumentKind::pointer;
    } else if (storage == kWorkgroupStorage) {
      types_[id].kind = ArgumentKind::local;
    } else if (storage == kFunctionStorage) {
      // How a struct is passed by value.
      types_[id] = {ArgumentKind::bytes, footprints_[target].size};
    }
  }

  void add_constant(Word id, Scalar value) {
    if (spec_ids_.contains(id)) module_.constants.push_back({spec_ids_[id], names_[id], value});
  }

  SpirvModule& module_;
  std::unordered_map<Word, std::string> names_;
  /// The kernels whose function has yet to come.
  std::unordered_map<Word, std::string> entries_;
  std::unordered_map<Word, Word> spec_ids_;
  std::unordered_map<Word, DType> numbers_;
  std::unordered_map<Word, Parameter> types_;
  std::unordered_map<Word, Footprint> footprints_;
  std::unordered_set<Word> packed_;
  /// The low word of each that is not specialized.
  std::unordered_map<Word, Word> constants_;
  Signature* kernel_ = nullptr;
  bool in_function_ = false;
};

}  // namespace

SpirvModule::SpirvModule(std::string_view bytes) {
  const std::vector<Word> words = words_of(bytes);
  Reader reader(*this);
  for (auto rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
    const std::size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size()) malformed("an instruction's length is wrong");
    reader.read(static_cast<Opcode>(rest[0]), Operands(rest.subspan(1, length - 1)));
    rest = rest.subspan(length);
  }
  if (!reader.is_complete()) malformed("it ends too soon");

  // A constant is declared again for each use of it.
  std::ranges::stable_sort(constants, {}, &SpecializationInfo::id);
  const auto repeats = std::ranges::unique(constants, {}, &SpecializationInfo::id);
  constants.erase(repeats.begin(), repeats.end());
}

}  // namespace driver

std::vector<SpecializationInfo> parse_spirv_specializations(std::string_view spirv) {
  return driver::SpirvModule(spirv).constants;
}

}  // namespace hetra
