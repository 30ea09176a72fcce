#pragma once

/// \file
/// Includes the standard headers for `bool`, `size_t` and the integers of fixed width.

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
