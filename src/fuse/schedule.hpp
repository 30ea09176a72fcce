#pragma once

// Scheduling: decides which terms are stored, which of them share a kernel, and in what order the
// kernels run. It allocates no array and launches nothing.

#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// Appends the kernels that store some definitions, and then carry out `write` unless that is null.
/// Of the terms beneath them, only those are stored that cannot or should not be inlined. All that
/// are stored become `scheduled`.
void schedule(std::span<Term* const> definitions, Term* write, const engine::Limits& limits,
              std::vector<Kernel>& kernels);

}  // namespace hetra::fuse
