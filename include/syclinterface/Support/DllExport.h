#pragma once

/// \file
/// The mark of an exported function.

/// Exports a function from the library.
#define DPCTL_API __attribute__((visibility("default")))
