#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/device.hpp"
#include "hetra/export.hpp"

namespace hetra {
namespace runtime {
class Recording;
}

/// The kinds of work that a profile records.
enum class Activity : std::uint8_t { kernel, copy, compilation, allocation };

/// The name of an activity, such as "kernel".
HETRA_API std::string_view to_string(Activity activity);

/// One piece of work. Its device times a kernel or a copy, and the host the others.
struct ProfileRecord {
  /// What kind of work it was.
  Activity activity;
  /// What it is called in the table and the trace.
  std::string name;
  /// The device that it was for.
  Device device;
  /// The thread that did the work, or the queue and the thread that put it there.
  std::string track;
  /// In seconds, from the start of the profile.
  double start;
  /// In seconds.
  double duration;
  /// Copied or allocated; zero for other work.
  std::size_t bytes;
  /// The lines of the program that asked for it, in their order. A fused kernel has several.
  std::vector<std::string> lines = {};
  /// For work that was pending, the line that needed it. Empty if it went because much was pending.
  std::string issued_by = {};
};

/// Tells profiles how to name the line that the calling thread is at, such as "model.py:12".
/// Without this, or if `find` gives nothing, records have no lines. Set it before other threads use
/// hetra.
HETRA_API void set_line_finder(std::string (*find)());

/// Records the work of all threads, from its construction until `stop`. One can run at a time.
class HETRA_API Profile {
 public:
  /// Starts recording.
  Profile();
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  /// Stops recording, if `stop` has not.
  ~Profile();

  /// Ends the recording, and waits for its work. Doing it twice is no error.
  void stop();

  // These throw until the profile has stopped.

  /// In the order in which they started.
  const std::vector<ProfileRecord>& records() const;
  /// The totals for each name, device and place in the program, the longest first.
  std::string table() const;
  /// JSON in the Trace Event Format, which Perfetto opens.
  std::string trace() const;

 private:
  std::shared_ptr<runtime::Recording> recording_;
  std::vector<ProfileRecord> records_;
};

}  // namespace hetra
