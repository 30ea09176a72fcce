// Assignment through `x[key]` and `x(keys...)`.

#include <vector>

#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"

namespace hetra {

struct Indexed::Origin {
  Origin(Array x, std::span<const Index> given)
      : source(std::move(x)), indices(given.begin(), given.end()) {
    arrays.reserve(indices.size());
    for (Index& index : indices) {
      if (const auto* array = std::get_if<const Array*>(&index)) {
        index = &arrays.emplace_back(**array);
      }
    }
  }

  Array source;
  std::vector<Index> indices;
  /// What `indices` point to. The caller's arrays may be temporaries.
  std::vector<Array> arrays;
};

Indexed::Indexed(const Array& x, std::span<const Index> indices)
    : Array(index(x, indices)),
      origin_(has_arrays(indices) ? std::make_shared<const Origin>(x, indices) : nullptr) {}

void Indexed::operator=(std::initializer_list<NestedList> list) && {
  write(HostData(list).to_array(std::nullopt, {.dtype = dtype(), .queue = queue()}));
}

void Indexed::write(const Operand& value) const {
  origin_ ? assign_at(origin_->source, origin_->indices, value) : assign(*this, value);
}

void Indexed::update(Op op, const Operand& value) const {
  apply_in_place(op, *this, value);
  if (origin_) write(*this);
}

}  // namespace hetra
