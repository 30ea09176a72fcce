#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/device/source.hpp"
#include "engine/device/variant.hpp"
#include "engine/transcript.hpp"
#include "runtime/queue.hpp"

namespace hetra::engine::device {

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

/// Launches the kernel of this key. `list(Parameters&)` lists its parameters, and `write(Source&)`
/// gives its statements, if it has yet to be compiled.
template <class List, class Write>
void launch(const Queue& queue, const runtime::KernelKey& key, const Variant& variant,
            std::int64_t groups, const List& list, const Write& write) {
  const auto generate = [&] {
    Source source(queue.device().impl().dialect);
    Parameters declared(variant.wide, &source);
    list(declared);
    const std::string statements = write(source);
    return source.finish(declared.heading(variant.group_size) + statements + "}\n");
  };
  if (Log::active != nullptr) Log::active->text += generate();
  driver::Kernel& kernel = queue.impl().kernels.get(key, generate);
  Parameters given(variant.wide, nullptr);
  list(given);
  const auto group = static_cast<std::size_t>(variant.group_size);
  const driver::Grid grid{1, {groups * group, 1, 1}, driver::Extents{group, 1, 1}};
  queue.impl().driver().launch(kernel, grid, given.arguments(), nullptr);
}

}  // namespace hetra::engine::device
