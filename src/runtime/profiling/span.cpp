#include "runtime/profiling/span.hpp"

#include "base/text.hpp"
#include "runtime/profiling/recording.hpp"

namespace hetra::runtime {

struct OpenSpan {
  /// Begins or ends a stretch of its work.
  void toggle() noexcept {
    try {
      draft.stamps.push_back(recording->stamp(queue));
    } catch (const std::exception&) {
      is_spoilt = true;  // The queue has failed, which its next wait reports.
    }
  }

  std::shared_ptr<Recording> recording;
  /// Null if the host times the work.
  const QueueImpl* queue;
  OpenSpan* outer;
  PendingRecord draft;
  bool is_spoilt = false;
};

namespace {

constinit thread_local OpenSpan* innermost = nullptr;
constinit thread_local const SpanOrigin* origin = nullptr;
std::string (*line_finder)() = nullptr;

std::vector<std::string> current_lines() {
  std::string line = is_profiling() ? current_line() : std::string();
  return line.empty() ? std::vector<std::string>() : std::vector{std::move(line)};
}

void add_lines(ProfileRecord& record) {
  if (origin != nullptr) {
    record.lines = origin->lines;
    record.issued_by = origin->issued_by;
  } else if (innermost != nullptr) {
    record.lines = innermost->draft.record.lines;
  } else {
    record.lines = current_lines();
  }
}

OpenSpan* open_span(Activity activity, Device device, const QueueImpl* queue, std::string_view name,
                    std::size_t bytes) {
  std::shared_ptr<Recording> recording = Recording::running();
  if (recording == nullptr) return nullptr;
  if (name.empty() && innermost != nullptr) name = innermost->draft.record.name;
  std::string track = recording->name_this_thread();
  if (queue != nullptr) track = cat("queue ", queue->number, ", from ", track);
  ProfileRecord record{activity, std::string(name), device, std::move(track), 0, 0, bytes};
  add_lines(record);
  auto* const span = new OpenSpan{std::move(recording), queue, innermost, {std::move(record)}};
  if (innermost != nullptr) innermost->toggle();
  span->toggle();
  return innermost = span;
}

}  // namespace

std::string current_line() { return line_finder != nullptr ? line_finder() : std::string(); }

SpanOrigin::SpanOrigin(std::vector<std::string> lines, std::string issued_by)
    : lines(std::move(lines)),
      issued_by(std::move(issued_by)),
      outer_(std::exchange(origin, this)) {}

SpanOrigin::SpanOrigin() : SpanOrigin(current_lines(), {}) {}

SpanOrigin::~SpanOrigin() { origin = outer_; }

OpenSpan* Span::open(Activity activity, const QueueImpl& queue, std::string_view name,
                     std::size_t bytes) {
  const bool runs_on_this_thread = queue.device.info().has_aspect_host;
  return open_span(activity, queue.device, runs_on_this_thread ? nullptr : &queue, name, bytes);
}

OpenSpan* Span::open(Activity activity, Device device, std::string_view name, std::size_t bytes) {
  return open_span(activity, device, nullptr, name, bytes);
}

void Span::close(OpenSpan* span) noexcept {
  const std::unique_ptr<OpenSpan> closing(span);
  span->toggle();
  try {
    if (!span->is_spoilt) span->recording->add(std::move(span->draft));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next wait reports it.
  }
  innermost = span->outer;
  if (innermost != nullptr) innermost->toggle();
}

}  // namespace hetra::runtime

void hetra::set_line_finder(std::string (*find)()) { runtime::line_finder = find; }
