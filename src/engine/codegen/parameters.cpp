#include "engine/codegen/parameters.hpp"

#include <bit>

#include "base/text.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::string_view kWideIndex = R"(
typedef i64 idx;
#define DIVIDE(n, d) ((n) / d)
)";

// Division by a multiplication and a shift (Granlund and Montgomery), exact for n below 2^31.
constexpr std::string_view kNarrowIndex = R"(
typedef i32 idx;
#define DIVIDE(n, d) ((idx)((MUL_HI((u32)(n), d##_magic) + (u32)(n)) >> d##_shift))
)";

// Declares `digit` as the remainder of `n` by `d`, and leaves the quotient in `n`.
constexpr std::string_view kTake =
    "#define TAKE(digit, n, d) idx digit = n; n = DIVIDE(n, d); digit -= n * d\n";

}  // namespace

std::string to_string(const Name& name) {
  std::string text = name.stem;
  if (name.first != Name::kNone) append(text, name.first);
  if (name.second != Name::kNone) append(text, "_", name.second);
  return text;
}

void Parameters::pointer(Name name, DType type, const void* address) {
  if (source_ != nullptr) declarations_.push_back(cat("GLOBAL ", source_->type(type), "* ", name));
  add(address, Form::pointer);
}

void Parameters::value(Name name, DType type, const Element& value) {
  if (source_ != nullptr) declarations_.push_back(cat(source_->type(type), " ", name));
  arguments_.push_back({value, static_cast<std::size_t>(size_of(type)), Form::value});
}

void Parameters::index(Name name, std::int64_t value) {
  if (source_ != nullptr) declarations_.push_back(cat("idx ", name));
  if (wide_) {
    add(value);
  } else {
    add(static_cast<std::int32_t>(value));
  }
}

void Parameters::divisor(Name name, std::int64_t value) {
  index(name, value);
  if (wide_) return;
  if (source_ != nullptr) {
    declarations_.push_back(cat("u32 ", name, "_magic, u32 ", name, "_shift"));
  }
  const auto by = static_cast<std::uint64_t>(value);
  const auto shift = static_cast<std::uint32_t>(std::bit_width(by - 1));
  add(static_cast<std::uint32_t>((((std::uint64_t{1} << shift) - by) << 32) / by + 1));
  add(shift);
}

void Parameters::operands(const expr::Graph& graph, const plan::Space& space,
                          const Variant& variant) {
  for (const expr::Node& node : graph.nodes()) {
    if (node.action == expr::Action::constant) {
      value({"constant", node.slot}, node.type, graph.constant_at(node.slot));
    }
  }
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const plan::Stream& stream = space.streams()[slot];
    if (stream.has_memory()) {
      pointer({"start", slot}, stream.type, stream.first());
    } else {
      value({"start", slot}, DType::int64, Scalar(stream.offset).to(DType::int64));
    }
    for (std::size_t axis = 0; axis < variant.strides_of(slot); ++axis) {
      index({"stride", slot, axis}, space.stride(slot, axis));
    }
  }
}

std::string Parameters::heading(std::int64_t group_size) const {
  return cat(wide_ ? kWideIndex : kNarrowIndex, kTake, "#define GROUP_SIZE ", group_size,
             "\n\nKERNEL(GROUP_SIZE) ", runtime::kKernelName, "(\n    ",
             join(declarations_, ",\n    "), ") {");
}

}  // namespace hetra::engine::codegen
