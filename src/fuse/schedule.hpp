#pragma once

// Splits a graph of terms into kernels, and runs those.

#include <span>

#include "fuse/term.hpp"

namespace hetra::fuse {

/// Stores these terms, and of those beneath them only what cannot or should not be inlined.
void store(std::span<const TermPointer> terms);

/// Computes a term without a reduction straight into memory that it does not read.
void store_into(const TermPointer& term, const Array& target);

/// Stores the term if need be, with whichever strides suit its kernel.
Array value_of(const TermPointer& term);

}  // namespace hetra::fuse
