#pragma once

// Scheduling: decides which terms are stored, which of them share a kernel, and in what order the
// kernels run. It allocates no array and launches nothing.

#include <span>
#include <vector>

#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// The kernels that store these terms. Of the terms beneath them, only those are stored that
/// cannot or should not be inlined. Execute the kernels before recording or scheduling more.
std::vector<Kernel> schedule(std::span<const TermPointer> terms);

/// The kernels that compute an element-wise term straight into `target`, which it does not read.
/// `target` must outlive them.
std::vector<Kernel> schedule_into(const TermPointer& term, const Array& target);

}  // namespace hetra::fuse
