#include "engine/codegen/parameters.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace hetra::engine::codegen {
namespace {

/// A declaration without the type that it points to, which makes no difference to a launch.
std::string_view without_pointee(std::string_view declaration) {
  const std::size_t star = declaration.find('*');
  return star == std::string_view::npos ? declaration : declaration.substr(star);
}

}  // namespace

std::string to_string(const Name& name) {
  std::string text = name.stem;
  if (name.first != Name::kNone) append(text, name.first);
  if (name.second != Name::kNone) append(text, "_", name.second);
  return text;
}

Reciprocal::Reciprocal(std::int64_t divisor)
    : shift(std::bit_width(static_cast<std::uint64_t>(divisor - 1))),
      magic((((std::int64_t{1} << shift) - divisor) << 32) / divisor + 1) {}

void Parameters::pointer(Name name, const void* address) {
  if (source_ != nullptr) declarations_.push_back(cat("* ", name));
  if (address == nullptr) {
    // No kernel reads such a pointer, but NVIDIA's OpenCL wants each to be into an allocation.
    const auto* first = std::ranges::find(arguments_, Form::pointer, &driver::Argument::form);
    if (first != arguments_.end()) address = first->address();
  }
  add(address, Form::pointer);
}

void Parameters::value(Name name, DType type, const Element& value) {
  if (source_ != nullptr) declarations_.push_back(cat(source_->type(type), " ", name));
  arguments_.push_back({value, static_cast<std::size_t>(size_of(type)), Form::value});
}

void Parameters::structure(Name name, const char* type, std::span<const std::byte> bytes) {
  if (source_ != nullptr) declarations_.push_back(cat(type, " ", name));
  arguments_.push_back(driver::Argument::holding(bytes.data(), Form::indirect, bytes.size()));
}

void Parameters::index(Name name, std::int64_t value) {
  if (source_ != nullptr) declarations_.push_back(cat("idx ", name));
  add_index(value);
}

void Parameters::divisor(Name name, std::int64_t value) {
  if (source_ != nullptr) declarations_.push_back(cat("DIVISOR(", name, ")"));
  add_index(value);
  if (wide_) return;
  const Reciprocal reciprocal(value);
  add(reciprocal.magic);
  add(reciprocal.shift);
}

// A driver for CPUs shares the process's memory, but may refuse a pointer that it did not allocate.
void Parameters::address(std::size_t slot, const plan::Stream& stream) {
  const Name name{"address", slot};
  value(name, DType::uint64,
        Scalar(std::bit_cast<std::uintptr_t>(stream.first())).to(DType::uint64));
  if (source_ == nullptr) return;
  source_->define(to_string(name), [&] {
    return cat("#define ", start_name(slot), " ((GLOBAL ", source_->type(stream.type), "*)", name,
               ")\n");
  });
}

void Parameters::operands(const expr::Graph& graph, const plan::Space& space,
                          const Variant& variant) {
  const std::size_t declared = declarations_.size();
  for (const expr::Node& node : graph.nodes()) {
    if (node.action == expr::Action::constant) {
      value(constant_name(node.slot), node.type, graph.constant_at(node.slot));
    }
  }
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    const plan::Stream& stream = space.streams()[slot];
    if (stream.has_memory() && variant.on_host) {
      address(slot, stream);
    } else if (stream.has_memory()) {
      pointer(start_name(slot), stream.first());
      if (source_ != nullptr) {
        declarations_.back().insert(0, "GLOBAL " + source_->type(stream.type));
      }
    } else {
      value(start_name(slot), DType::int64, Scalar(stream.offset).to(DType::int64));
    }
    for (std::size_t axis = 0; axis < variant.strides_of(slot); ++axis) {
      index(stride_name(slot, axis), space.stride(slot, axis));
    }
  }
  if (source_ != nullptr) declare_in("operands", declared);
}

void Parameters::extents(const plan::Space& space, std::size_t first, std::size_t end) {
  const std::size_t declared = declarations_.size();
  for (std::size_t axis = first + 1; axis < end; ++axis) {
    divisor(extent_name(axis), space.extents()[axis]);
  }
  if (source_ != nullptr) declare_in("extents", declared);
}

void Parameters::first_group(std::optional<std::int64_t> group) {
  const std::size_t declared = declarations_.size();
  if (group) index({"first_group"}, *group);
  if (source_ != nullptr) declare_in("first_group", declared);
}

void Parameters::declare_in(std::string_view hole, std::size_t first) {
  if (holes_.empty() || holes_.back().name != hole) holes_.emplace_back(hole, "");
  for (const std::string& declaration : std::span(declarations_).subspan(first)) {
    append(holes_.back().text, declaration, ",");
  }
}

std::string Parameters::complete(std::string_view text, Holes holes) const {
  holes.insert(holes.end(), holes_.begin(), holes_.end());
  std::string kernel = substitute(text, holes);
  const std::string opening = cat(runtime::kKernelName, "(");
  const std::size_t name = kernel.find(opening);
  const std::size_t end = kernel.find(") {", name);
  if (end == std::string::npos) fail(Errc::compilation, "a kernel does not define ", opening, ")");

  // The signature is written anew, without the commas that empty holes leave.
  const std::size_t start = name + opening.size();
  const auto pieces = split(std::string_view(kernel).substr(start, end - start), ',');
  const std::vector<std::string> declared(pieces.begin(), pieces.end());
  if (!std::ranges::equal(declared, declarations_, {}, without_pointee, without_pointee)) {
    fail(Errc::compilation, "a kernel declares (", join(declared, ", "), ") but is launched with (",
         join(declarations_, ", "), ")");
  }
  return kernel.replace(start, end - start, "\n    " + join(declared, ",\n    "));
}

}  // namespace hetra::engine::codegen
