#pragma once

// How work enters a profile. While none runs, a span costs the reading of one flag.

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/immovable.hpp"
#include "hetra/device.hpp"
#include "hetra/profile.hpp"

namespace hetra::runtime {

class QueueImpl;
struct OpenSpan;

inline constinit std::atomic<bool> profile_runs = false;

inline bool is_profiling() { return profile_runs.load(std::memory_order_relaxed); }

/// From the function given to `set_line_finder`.
std::string current_line();

/// While it lives, this thread's spans are of work that these lines asked for.
class SpanOrigin : Immovable {
 public:
  SpanOrigin(std::vector<std::string> lines, std::string issued_by);
  /// With the current line, which cannot be found within a `BlockingScope`.
  SpanOrigin();
  ~SpanOrigin();

  const std::vector<std::string> lines;
  const std::string issued_by;

 private:
  const SpanOrigin* const outer_;
};

/// Records the work of a scope, without that of the spans within it. With no name it takes the name
/// of the span around it.
class Span : Immovable {
 public:
  /// For what the scope puts on `queue`, whose device times it.
  Span(Activity activity, const QueueImpl& queue, std::string_view name, std::size_t bytes = 0)
      : open_(is_profiling() ? open(activity, queue, name, bytes) : nullptr) {}
  /// For what this thread does for `device`.
  Span(Activity activity, Device device, std::string_view name, std::size_t bytes = 0)
      : open_(is_profiling() ? open(activity, device, name, bytes) : nullptr) {}
  ~Span() {
    if (open_ != nullptr) close(open_);
  }

 private:
  [[gnu::cold]] static OpenSpan* open(Activity, const QueueImpl&, std::string_view, std::size_t);
  [[gnu::cold]] static OpenSpan* open(Activity, Device, std::string_view, std::size_t);
  [[gnu::cold]] static void close(OpenSpan* span) noexcept;

  OpenSpan* const open_;
};

}  // namespace hetra::runtime
