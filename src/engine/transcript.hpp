#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/engine.hpp"

namespace hetra::engine {

/// The kernels that a thread has run.
struct Log {
  static inline constinit thread_local Log* active = nullptr;

  void add(std::string_view heading, std::string_view source = {});

  std::string text;
  std::size_t count = 0;
};

/// An engine that tells the active log of each plan, and then runs it.
extern const Engine kLoggingEngine;

}  // namespace hetra::engine
