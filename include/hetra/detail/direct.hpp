#pragma once

// Work on the host that is so small that planning it would take longer than doing it. Each function
// gives what the general one gives, or declines and changes nothing. All decline on other devices,
// and while a trace, a profile or a transcript must see the work.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"

namespace hetra::direct {

/// Whether work on the queue may go round its engine.
HETRA_API bool is_allowed(const Queue& queue);

/// A new array in C order that has its memory already, on a queue for which `is_allowed` holds.
HETRA_API Array allocate(const Queue& queue, UsmKind kind, DType type, const Dims& shape);

/// Where the element is that lies `offset` elements from the first of `x`, or null. It may be read
/// and written there until the next call on any array.
HETRA_API std::byte* element(const Array& x, std::int64_t offset);

/// Likewise, for reading only. It leaves pending the work that does not write to `x`.
HETRA_API const std::byte* element_to_read(const Array& x, std::int64_t offset);

/// Says that `x` will be dropped just after this scope, as the product is in `sum(a * b)`. If it is
/// pending, reading a result of it then does not store it. This is only a hint.
class HETRA_API Expiring {
 public:
  explicit Expiring(const Array& x);
  ~Expiring();
  Expiring(const Expiring&) = delete;
  Expiring& operator=(const Expiring&) = delete;
};

/// As `hetra::apply`.
HETRA_API std::optional<Array> apply(Op op, std::span<const Operand> operands);
HETRA_API bool apply(Op op, std::span<const Operand> operands, const Array& out);

/// As `hetra::assign`.
HETRA_API bool assign(const Array& target, const Operand& value);

}  // namespace hetra::direct
