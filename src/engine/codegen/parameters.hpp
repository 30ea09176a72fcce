#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/codegen/source.hpp"
#include "engine/codegen/variant.hpp"
#include "engine/observed.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::engine::codegen {

/// A name such as `stride1_0`, spelled out only when source is generated.
struct Name {
  static constexpr std::size_t kNone = ~std::size_t{0};

  const char* stem;
  std::size_t first = kNone;
  std::size_t second = kNone;
};
std::string to_string(const Name& name);

/// A kernel's parameters. One piece of code lists them both for the declaration and for each
/// launch, so the two cannot disagree.
class Parameters {
 public:
  /// With no `source`, only the values are collected.
  Parameters(bool wide, Source* source) : wide_(wide), source_(source) {}

  void pointer(Name name, DType type, const void* address);
  void value(Name name, DType type, const Element& value);
  /// A value of the kernel's index type, `idx`.
  void index(Name name, std::int64_t value);
  /// A positive index that `DIVIDE(n, name)` can divide by.
  void divisor(Name name, std::int64_t value);

  /// The graph's constants, and each stream's start and strides.
  void operands(const expr::Graph& graph, const plan::Space& space, const Variant& variant);

  std::span<const driver::Argument> arguments() const { return arguments_; }
  /// Defines `idx`, `DIVIDE` and `TAKE`, and opens the kernel's definition.
  std::string heading(std::int64_t group_size) const;

 private:
  using Form = driver::Argument::Form;

  template <class T>
  void add(T value, Form form = Form::value) {
    arguments_.push_back(driver::Argument::holding(value, form));
  }

  bool wide_;
  Source* source_;
  SmallVector<driver::Argument, 24> arguments_;
  std::vector<std::string> declarations_;
};

/// AMD's driver refuses a launch of 2 ** 32 work-items, so larger work goes in several of these.
inline constexpr std::int64_t kMostItemsAtOnce = std::int64_t{1} << 31;

/// Launches the kernel of this key. `list(Parameters&)` lists its parameters, and `write(Source&)`
/// gives its statements, if it has yet to be compiled.
template <class List, class Write>
void launch(const Queue& queue, runtime::KernelKey key, const Variant& variant, std::int64_t groups,
            const List& list, const Write& write) {
  const bool is_split = groups * variant.group_size > kMostItemsAtOnce;
  const std::int64_t at_once = is_split ? kMostItemsAtOnce / variant.group_size : groups;
  const auto list_from = [&](Parameters& parameters, std::int64_t first_group) {
    list(parameters);
    if (is_split) parameters.index({"first_group"}, first_group);
  };
  const auto generate = [&] {
    Source source(queue.device().impl().dialect);
    source.define(is_split ? "#define GROUP_ID (first_group + (idx)GROUP_IN_LAUNCH)\n"
                           : "#define GROUP_ID GROUP_IN_LAUNCH\n");
    Parameters declared(variant.wide, &source);
    list_from(declared, 0);
    const std::string statements = write(source);
    return source.finish(declared.heading(variant.group_size) + statements + "}\n");
  };
  if (Transcription::active != nullptr) Transcription::active->text += generate();
  key.push_back(is_split ? 1 : 0);
  driver::Kernel& kernel = queue.impl().kernels.get(key, generate, [&] { queue.impl().wait(); });

  const auto group = static_cast<std::size_t>(variant.group_size);
  for (std::int64_t first = 0; first < groups; first += at_once) {
    Parameters given(variant.wide, nullptr);
    list_from(given, first);
    const driver::Grid grid{
        1, {std::min(at_once, groups - first) * group, 1, 1}, driver::Extents{group, 1, 1}};
    queue.impl().driver().launch(kernel, grid, given.arguments(), nullptr);
  }
}

}  // namespace hetra::engine::codegen
