#pragma once

#include <span>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"

namespace hetra {

/// The type to which the operands promote: NumPy's, narrowed on a device without float64.
HETRA_API DType result_type(std::span<const Operand> operands);

/// Which conversions are allowed, as in NumPy.
enum class Casting : std::uint8_t { no, equiv, safe, same_kind, unsafe };

template <>
inline constexpr auto kNames<Casting> = std::to_array<Named<Casting>>({
    {"no", Casting::no},
    {"equiv", Casting::equiv},
    {"safe", Casting::safe},
    {"same_kind", Casting::same_kind},
    {"unsafe", Casting::unsafe},
});

/// On a device without float64, every integer converts safely to float32.
HETRA_API bool can_cast(DType from, DType to, Casting casting = Casting::safe,
                        bool has_fp64 = true);

/// Like `asarray`, but with no type given it converts to the device's widest real type.
HETRA_API Array astype(const Array& x, ArrayOptions options, Casting casting = Casting::unsafe,
                       Copy copy = Copy::always);

}  // namespace hetra
