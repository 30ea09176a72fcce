// Reading and writing a few elements that index arrays name.

#include <algorithm>

#include "engine/host/patches.hpp"
#include "engine/host/scratch.hpp"
#include "hetra/placement.hpp"
#include "ops/direct/direct.hpp"

namespace hetra::direct {
namespace {

using engine::host::move_loops;
using engine::host::size_class;

/// The elements of an array that are named by one integer array for each of its axes.
class Offsets {
 public:
  /// Declines unless those are small, dense, of one shape, and within bounds.
  bool find(const Array& x, std::span<const Index> indices) {
    if (indices.size() != x.ndim() || x.dtype() == DType::boolean || !is_allowed(x.queue())) {
      return false;
    }
    kind = x.usm_kind();
    for (const Index& index : indices) {
      const auto* const array = std::get_if<const Array*>(&index);
      if (array == nullptr || !accept(**array, x.queue())) return false;
    }
    values = reinterpret_cast<std::int64_t*>(
        engine::host::scratch<Offsets>(2 * count * sizeof(std::int64_t)));
    std::fill_n(values, count, 0);
    for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
      const Array& positions = *std::get<const Array*>(indices[axis]);
      if (!add(claim_to_read(positions), positions.dtype(), x.shape()[axis], x.strides()[axis])) {
        return false;
      }
    }
    return true;
  }

  const Dims* shape = nullptr;
  std::int64_t count = 0;
  UsmKind kind = UsmKind::device;
  std::int64_t* values = nullptr;

 private:
  bool accept(const Array& positions, const Queue& queue) {
    if (shape == nullptr) shape = &positions.shape();
    count = positions.size();
    kind = coerce(kind, positions.usm_kind());
    return is_integer(positions.dtype()) && positions.queue() == queue && count != 0 &&
           count <= kMostElements && positions.shape() == *shape && positions.is_c_contiguous();
  }

  bool add(const std::byte* given, DType type, std::int64_t extent, std::int64_t stride) const {
    const auto* positions = reinterpret_cast<const std::int64_t*>(given);
    if (size_of(type) != sizeof(std::int64_t)) {
      move_loops().cast[index_of(type)][index_of(DType::int64)](values + count, given, nullptr,
                                                                nullptr, count);
      positions = values + count;
    }
    const std::int64_t least = type == DType::uint64 ? 0 : -extent;
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t at = positions[i];
      if (at < least || at >= extent) return false;
      values[i] += (at < 0 ? at + extent : at) * stride;
    }
    return true;
  }
};

}  // namespace

std::optional<Array> gather(const Array& x, std::span<const Index> indices) {
  Offsets offsets;
  if (!offsets.find(x, indices)) return std::nullopt;
  std::optional<Array> result = allocate(x.queue(), offsets.kind, x.dtype(), *offsets.shape);
  move_loops().gather[size_class(x.dtype())](claim(*result), offsets.values, claim_to_read(x),
                                             nullptr, offsets.count);
  return result;
}

bool scatter(const Array& x, std::span<const Index> indices, const Operand& value) {
  const Array* const source = value.array();
  const bool is_plain = source != nullptr
                            ? source->dtype() == x.dtype() && source->queue() == x.queue() &&
                                  source->is_c_contiguous()
                            : value.scalar().fits(x.dtype());
  Offsets offsets;
  if (!is_plain || !offsets.find(x, indices)) return false;
  const bool is_one = source == nullptr || source->ndim() == 0;
  if (!is_one && source->shape() != *offsets.shape) return false;

  Element number = source == nullptr ? value.scalar().to(x.dtype()) : Element{};
  void* const values = source != nullptr ? claim_to_read(*source) : number.bytes.data();
  std::byte* const target = claim(x);
  std::byte* const snapshot = engine::host::scratch<Element>(offsets.count * size_of(x.dtype()));
  engine::host::copy_patch(x.dtype(), {snapshot, 0, 1}, {values, 0, is_one ? 0 : 1}, 1,
                           offsets.count);
  move_loops().scatter[size_class(x.dtype())](target, offsets.values, snapshot, nullptr,
                                              offsets.count);
  return true;
}

}  // namespace hetra::direct
