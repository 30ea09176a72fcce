#pragma once

// How plans enter a profile and a transcript.

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/engine.hpp"

namespace hetra::engine {

/// The text of a `Transcript` as it is written.
struct Transcription {
  /// This thread's, while it keeps one.
  static inline constinit thread_local Transcription* active = nullptr;

  /// The first line of `description` also goes into the summary, with the `name` of the work.
  void add_kernel(std::string_view name, std::string_view description);

  std::string text;
  std::string summary;
  std::size_t kernels = 0;
};

/// Reports each plan to the running profile and the active transcript, and then gives it to the
/// `unobserved_engine`.
extern const Engine kObservedEngine;
const Engine& unobserved_engine(const Queue& queue);

/// What a profile calls a reduction.
std::string profile_name(const expr::Graph& graph, const plan::ReducePlan& plan,
                         std::span<const Reduction> reductions);

}  // namespace hetra::engine
