#pragma once

/// \file
/// Marks of who owns a pointer. They expand to nothing.

/// The caller gets it, and must pass it to the matching `Delete` or `free` function.
#define __dpctl_give
/// The function frees it. Null is allowed.
#define __dpctl_take
/// It stays the caller's. A pointer without a mark does too.
#define __dpctl_keep
/// It is always null.
#define __dpctl_null
