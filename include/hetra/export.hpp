#pragma once

/// Marks what libhetra exports; everything else is hidden.
#define HETRA_API __attribute__((visibility("default")))
