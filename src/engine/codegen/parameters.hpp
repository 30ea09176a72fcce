#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/codegen/source.hpp"
#include "engine/codegen/substitute.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

/// A name such as `stride1_0`, spelled out only when source is generated.
struct Name {
  static constexpr std::size_t kNone = ~std::size_t{0};

  const char* stem;
  std::size_t first = kNone;
  std::size_t second = kNone;
};
std::string to_string(const Name& name);

// The parameters that generated statements use.
inline Name constant_name(std::size_t slot) { return {"constant", slot}; }
inline Name start_name(std::size_t slot) { return {"start", slot}; }
inline Name stride_name(std::size_t slot, std::size_t axis) { return {"stride", slot, axis}; }
inline Name extent_name(std::size_t axis) { return {"extent", axis}; }

/// What `DIVIDE`, of common.cl, needs to divide by a positive number of 31 bits.
struct Reciprocal {
  explicit Reciprocal(std::int64_t divisor);

  std::uint32_t shift;
  std::uint32_t magic;
};

/// A kernel's parameters. One piece of code lists them for each launch, and once more when the
/// source is generated. That list is checked against the signature, so the two cannot disagree.
class Parameters {
 public:
  /// With no `source`, only the values are collected.
  Parameters(bool wide, Source* source) : wide_(wide), source_(source) {}

  // Those that the kernel's file declares.

  void pointer(Name name, const void* address);
  void value(Name name, DType type, const Element& value);
  /// A struct that the kernel's file defines as `type`. The bytes must last until the launch.
  void structure(Name name, const char* type, std::span<const std::byte> bytes);
  /// A value of the kernel's index type, `idx`.
  void index(Name name, std::int64_t value);
  /// A positive index, declared as `DIVISOR(name)`.
  void divisor(Name name, std::int64_t value);

  // Those for which its signature has a hole, named like the function.

  /// The graph's constants, and each stream's start and strides.
  void operands(const expr::Graph& graph, const plan::Space& space, const Variant& variant);
  /// What `Emitter::advance` needs for the axes from `first` up to `end`.
  void extents(const plan::Space& space, std::size_t first, std::size_t end);
  /// What `GROUP_ID` needs if the work takes several launches.
  void first_group(std::optional<std::int64_t> group);

  std::span<const driver::Argument> arguments() const { return arguments_; }
  /// A kernel's `text` with all its holes filled. Throws if it declares other parameters than were
  /// listed.
  std::string complete(std::string_view text, Holes holes) const;

 private:
  using Form = driver::Argument::Form;

  template <class T>
  void add(T value, Form form = Form::value) {
    arguments_.push_back(driver::Argument::holding(value, form));
  }
  void add_index(std::int64_t value) {
    if (wide_) {
      add(value);
    } else {
      add(static_cast<std::int32_t>(value));
    }
  }
  /// The start of a stream, passed as an integer.
  void address(std::size_t slot, const plan::Stream& stream);
  /// Adds the declarations from number `first` on to the text of a hole.
  void declare_in(std::string_view hole, std::size_t first);

  bool wide_;
  Source* source_;
  SmallVector<driver::Argument, 24> arguments_;
  std::vector<std::string> declarations_;
  Holes holes_;
};

}  // namespace hetra::engine::codegen
