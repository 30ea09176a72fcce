// A profile, and its two reports.

#include "hetra/profile.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "runtime/profiling/recording.hpp"

namespace hetra {
namespace {

/// With a point, whatever the locale.
std::string decimal(double value, int places) {
  std::array<char, 64> text{};
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, value, std::chars_format::fixed, places).ptr};
}

using Row = std::array<std::string, 9>;
constexpr bool is_of_numbers(std::size_t column) { return column >= 3 && column < 7; }

/// Such as "model.py:12,13 forces.py:7".
std::string in_short(const std::vector<std::string>& lines) {
  constexpr std::size_t kMostShown = 6;
  std::string text;
  std::string_view last_file;
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), kMostShown))) {
    const std::string_view file = line.substr(0, line.rfind(':'));
    if (file == std::exchange(last_file, file) && file != line) {
      append(text, ",", line.substr(file.size() + 1));
    } else {
      append(text, text.empty() ? "" : " ", line.substr(file.rfind('/') + 1));
    }
  }
  return lines.size() > kMostShown ? text + ",..." : text;
}

std::string in_columns(const std::vector<Row>& rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::vector<std::string> lines;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - row[i].size(), ' ');
      append(line, is_of_numbers(i) ? gap + row[i] : row[i] + gap, "  ");
    }
    lines.emplace_back(trim(line));
  }
  return join(lines, "\n");
}

std::string as_json(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    json += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return json + '"';
}

}  // namespace

std::string_view to_string(Activity activity) {
  constexpr std::array kWords{"kernel", "copy", "compilation", "allocation"};
  return kWords[static_cast<std::size_t>(activity)];
}

Profile::Profile() {
  runtime::issue_all_queues();
  recording_ = runtime::Recording::start();
}

Profile::~Profile() {
  if (recording_ != nullptr) recording_->stop();
}

void Profile::stop() {
  const std::shared_ptr<runtime::Recording> recording = std::exchange(recording_, nullptr);
  if (recording == nullptr) return;
  try {
    runtime::issue_all_queues();
  } catch (...) {
    recording->stop();
    throw;
  }
  recording->stop();
  records_ = recording->finish();
}

const std::vector<ProfileRecord>& Profile::records() const {
  if (recording_ != nullptr) {
    fail(Errc::value, "the profile is still running; read it once it ends");
  }
  return records_;
}

std::string Profile::table() const {
  struct Total {
    std::size_t count = 0;
    double seconds = 0;
    std::size_t bytes = 0;
    std::vector<std::string> issuers;
  };
  using Key = std::tuple<std::string_view, std::string_view, std::string, std::string>;
  std::map<Key, Total> by_key;
  for (const ProfileRecord& record : records()) {
    Total& total = by_key[{to_string(record.activity), record.name, to_string(record.device),
                           in_short(record.lines)}];
    ++total.count;
    total.seconds += record.duration;
    total.bytes += record.bytes;
    if (!record.issued_by.empty() && std::ranges::count(total.issuers, record.issued_by) == 0) {
      total.issuers.push_back(record.issued_by);
    }
  }
  std::vector<std::pair<Key, Total>> totals(by_key.begin(), by_key.end());
  std::ranges::stable_sort(totals, {}, [](const auto& entry) { return -entry.second.seconds; });

  std::vector<Row> rows{{"Activity", "Name", "Device", "Count", "Total ms", "Mean us", "Bytes",
                         "Lines", "Issued by"}};
  for (const auto& [key, total] : totals) {
    const auto& [activity, name, device, lines] = key;
    rows.push_back({cat(activity), cat(name), device, cat(total.count),
                    decimal(1e3 * total.seconds, 3), decimal(1e6 * total.seconds / total.count, 1),
                    total.bytes != 0 ? cat(total.bytes) : "", lines, in_short(total.issuers)});
  }
  return in_columns(rows);
}

std::string Profile::trace() const {
  // A device is shown as a process, and a track as one of its threads.
  std::vector<std::string> events;
  std::map<std::pair<std::string, std::string>, std::size_t> numbers;
  for (const ProfileRecord& record : records()) {
    const std::string device = to_string(record.device);
    const auto [process, is_new_device] = numbers.try_emplace({device, ""}, numbers.size() + 1);
    const auto [thread, is_new_track] =
        numbers.try_emplace({device, record.track}, numbers.size() + 1);
    const std::string head = cat(R"({"pid":)", process->second, R"(,"tid":)", thread->second);
    const auto label = [&](const char* what, std::string_view name) {
      events.push_back(
          cat(head, R"(,"ph":"M","name":")", what, R"(","args":{"name":)", as_json(name), "}}"));
    };
    if (is_new_device) label("process_name", device);
    if (is_new_track) label("thread_name", record.track);
    events.push_back(cat(head, R"(,"ph":"X","cat":")", record.activity, R"(","name":)",
                         as_json(record.name), R"(,"ts":)", decimal(1e6 * record.start, 3),
                         R"(,"dur":)", decimal(1e6 * record.duration, 3), R"(,"args":{"bytes":)",
                         record.bytes, R"(,"lines":)", as_json(join(record.lines, " ")),
                         R"(,"issued by":)", as_json(record.issued_by), "}}"));
  }
  return cat("{\"traceEvents\":[\n", join(events, ",\n"), "\n]}\n");
}

}  // namespace hetra
