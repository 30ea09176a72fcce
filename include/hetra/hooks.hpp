#pragma once

// What a language binding tells the library about the process that it lives in.

#include <string>

#include "hetra/export.hpp"

namespace hetra {

/// Called around waits, compilation and long host work, so that an interpreter can release its
/// lock. Calls may nest. `leave` gets what `enter` returned. Any lock of hetra's that is held
/// while it runs is one for which other threads wait between these hooks.
struct BlockingHooks {
  /// Called before the thread blocks.
  void* (*enter)() noexcept = nullptr;
  /// Called after it.
  void (*leave)(void*) noexcept = nullptr;
};

/// Installs the hooks. Call it before other threads use hetra.
HETRA_API void set_blocking_hooks(BlockingHooks hooks);

/// Replaces the printing of warnings on the standard error stream. The handler may throw, and
/// returns false to have the warning printed after all.
HETRA_API void set_warning_handler(bool (*handler)(const char* message));

/// Adds a folder in which to look for libraries that are opened on first use, such as NVRTC.
HETRA_API void add_library_folder(std::string folder);

/// Adds a folder of Python packages, in whose wheels to look for those libraries and for an OpenCL
/// driver. The one that holds hetra's own package needs no adding.
HETRA_API void add_package_folder(std::string folder);

/// Adds an OpenCL driver that the system's loader has not been told of, unless `OCL_ICD_VENDORS`
/// says which there are. Call it before anything lists devices.
HETRA_API void add_opencl_driver(std::string library);

}  // namespace hetra
