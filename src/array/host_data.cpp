// Makes arrays from the numbers in a program's own variables.

#include "hetra/host_data.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "array/promotion.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/array.hpp"

namespace hetra {
namespace {

/// The type of a braced list's array.
DType type_of(const std::vector<Scalar>& numbers) {
  if (numbers.empty()) return DType::float64;
  const auto is_floating = [](const Scalar& number) { return is_inexact(number.dtype()); };
  const bool has_floating = std::ranges::any_of(numbers, is_floating);
  std::vector<Operand> deciding;
  for (const Scalar& number : numbers) {
    if (is_floating(number) == has_floating) deciding.emplace_back(number);
  }
  return promote(deciding, true);
}

[[noreturn]] void fail_for_depth() {
  fail(Errc::value, "this list is ragged: its numbers are not all within as many braces");
}

}  // namespace

HostData::HostData(std::initializer_list<NestedList> list) {
  for (auto level = list;; level = level.begin()->entries_) {
    shape_.push_back(std::ssize(level));
    if (level.size() == 0 || level.begin()->number_) break;
  }
  std::vector<Scalar> numbers;
  gather_list(list, 0, numbers);
  dtype_ = type_of(numbers);
  for (const Scalar& number : numbers) append(number.to(dtype_).bytes.data());
}

void HostData::gather_list(std::initializer_list<NestedList> list, std::size_t axis,
                           std::vector<Scalar>& numbers) {
  note_extent(axis, std::ssize(list));
  for (const NestedList& entry : list) {
    if (entry.number_.has_value() != (axis + 1 == shape_.size())) fail_for_depth();
    if (entry.number_) {
      numbers.push_back(*entry.number_);
    } else {
      gather_list(entry.entries_, axis + 1, numbers);
    }
  }
}

void HostData::note_extent(std::size_t axis, std::int64_t extent) {
  if (shape_[axis] >= 0 && shape_[axis] != extent) {
    fail(Errc::value, "this list is ragged: it has rows of ", shape_[axis], " and of ", extent,
         " along axis ", axis, "; make them equally long");
  }
  shape_[axis] = extent;
}

void HostData::append(const void* element) {
  const auto* const bytes = static_cast<const std::byte*>(element);
  copied_.insert(copied_.end(), bytes, bytes + size_of(dtype_));
}

Array HostData::to_array(const std::optional<Dims>& shape, const ArrayOptions& options) const {
  if (is_pointer_ && !shape) {
    fail(Errc::value, "a pointer does not tell how many numbers there are; give a shape too");
  }
  if (!is_pointer_ && shape && check_shape(*shape, 1) != element_count(shape_)) {
    fail(Errc::value, element_count(shape_), " numbers do not make an array of shape ", *shape);
  }
  const void* const first = copied_.empty() ? first_ : copied_.data();
  const Array source =
      Array::borrow_host(const_cast<void*>(first), dtype_, shape.value_or(shape_), {}, false);
  return asarray(source, placed(options), Copy::always);
}

Array::Array(std::initializer_list<NestedList> list) : Array(HostData(list)) {}

Array::Array(const HostData& numbers, std::optional<DType> dtype)
    : Array(numbers.to_array(std::nullopt, {.dtype = dtype})) {}

Array::Array(const HostData& numbers, const Dims& shape, std::optional<DType> dtype)
    : Array(numbers.to_array(shape, {.dtype = dtype})) {}

}  // namespace hetra
