#pragma once

// What a language binding tells the library about the process that it lives in.

#include <string>

#include "hetra/export.hpp"

namespace hetra {

/// Called around waits, compilation and long host work, so that an interpreter can release its
/// lock. Calls may nest. `leave` gets what `enter` returned, and runs with no lock of hetra's held.
struct BlockingHooks {
  void* (*enter)() noexcept = nullptr;
  void (*leave)(void*) noexcept = nullptr;
};

/// Set these before other threads use hetra.
HETRA_API void set_blocking_hooks(BlockingHooks hooks);

/// Adds a folder in which to look for libraries that are opened on first use, such as NVRTC.
HETRA_API void add_library_folder(std::string folder);

}  // namespace hetra
