// Filter strings and the default device.

#include "hetra/selection.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "base/warning.hpp"
#include "runtime/devices/registry.hpp"
#include "runtime/devices/visibility.hpp"

namespace hetra {
namespace {

struct Filter {
  std::optional<Backend> backend = std::nullopt;
  std::optional<DeviceType> type = std::nullopt;
  /// Counts the devices that match the other two.
  std::optional<std::int64_t> index = std::nullopt;
};

struct Rank {
  Backend backend;
  DeviceType type;
};

/// The best first. Level Zero has not run on hardware, so OpenCL gets a GPU that both offer.
constexpr std::array kRanks{
    Rank{Backend::cuda, DeviceType::gpu},       Rank{Backend::opencl, DeviceType::gpu},
    Rank{Backend::level_zero, DeviceType::gpu}, Rank{Backend::host, DeviceType::cpu},
    Rank{Backend::opencl, DeviceType::cpu},     Rank{Backend::opencl, DeviceType::accelerator},
    Rank{Backend::opencl, DeviceType::custom},
};

constexpr std::size_t kLongestFilter = 4096;

std::atomic<driver::Device*> chosen_default = nullptr;

std::string available_devices() { return to_string(get_devices()); }

/// Fills an empty `field`; a second token of one sort is an error.
template <class T>
bool take(std::optional<T>& field, std::optional<T> value) {
  if (field || !value) return false;
  field = value;
  return true;
}

std::vector<Filter> parse_filters(std::string_view text, std::string_view origin) {
  if (text.size() > kLongestFilter) {
    fail(Errc::device_creation, origin, "a device filter has at most ", kLongestFilter,
         " characters, and this has ", text.size(), "; write backend:type:index");
  }
  const std::string lower = lower_case(text);
  std::vector<Filter> filters;
  bool valid = true;
  for (const std::string_view part : split(lower, ',')) {
    const auto tokens = split(part, ':');
    if (tokens.empty()) continue;
    Filter& filter = filters.emplace_back();
    for (const std::string_view token : tokens) {
      valid &= take(filter.backend, from_string<Backend>(token)) ||
               take(filter.type, from_string<DeviceType>(token)) ||
               (!token.starts_with('-') && take(filter.index, parse_integer(token)));
    }
  }
  if (!valid || filters.empty()) {
    fail(Errc::device_creation, origin, "'", text,
         "' is not a device filter: write backend:type:index, ",
         "or some of the three. The devices are ", available_devices());
  }
  return filters;
}

bool admits(const Filter& filter, Rank rank) {
  return covers(filter.backend.value_or(Backend::all), rank.backend) &&
         covers(filter.type.value_or(DeviceType::all), rank.type);
}

bool matches(const Filter& filter, Device device) {
  if (!admits(filter, {device.info().backend, device.info().device_type})) return false;
  return !filter.index ||
         device.position(filter.backend.value_or(Backend::all),
                         filter.type.value_or(DeviceType::all)) == std::size_t(*filter.index);
}

bool matches_any(std::span<const Filter> filters, Device device) {
  return std::ranges::any_of(filters, [&](const Filter& f) { return matches(f, device); });
}

/// Goes by rank so that no driver starts whose devices could not win.
template <class Accept>
std::optional<Device> best_match(std::span<const Filter> filters, const Accept& accept) {
  for (const Rank rank : kRanks) {
    if (std::ranges::none_of(filters, [&](const Filter& f) { return admits(f, rank); })) continue;
    for (const Device device : runtime::devices_of(rank.backend)) {
      if (device.info().device_type == rank.type && accept(device.info()) &&
          matches_any(filters, device)) {
        return device;
      }
    }
  }
  return std::nullopt;
}

/// `origin` goes before the quoted filter in an error.
Device select_by(std::string_view text, std::string_view origin) {
  const auto filters = parse_filters(text, origin);
  if (const auto device = best_match(filters, [](const DeviceInfo&) { return true; })) {
    return *device;
  }
  std::string reasons;
  for (const Filter& filter : filters) {
    if (!filter.backend || filter.backend == Backend::all) continue;
    const std::string reason = why_no_devices(*filter.backend);
    if (!reason.empty()) append(reasons, " (", reason, ")");
  }
  fail(Errc::device_creation, "no device matches ", origin, "'", text, "'", reasons,
       ". The devices are ", available_devices());
}

Device automatic_default() {
  if (const auto filter = text_setting("HETRA_DEVICE")) return select_by(*filter, "HETRA_DEVICE=");
  const std::string selector = text_setting("ONEAPI_DEVICE_SELECTOR").value_or("");
  const bool takes_host = runtime::Visibility(selector).asks_for_host();
  const auto suits = [&](const DeviceInfo& info) {
    return info.offers(UsmKind::device) && (takes_host || !info.has_aspect_host);
  };
  if (const auto best = best_match(std::array{Filter{}}, suits)) return *best;
  static constinit std::atomic_flag has_warned;
  if (!has_warned.test_and_set()) {
    warn(cat("ONEAPI_DEVICE_SELECTOR=", selector,
             " leaves no device but the host, which is now the ",
             "default; `python -m hetra doctor` says why one is missing"));
  }
  return runtime::host_device();
}

}  // namespace

Device::Device() : impl_(chosen_default.load()) {
  if (impl_ != nullptr) return;
  driver::Device* const automatic = automatic_default().impl_;
  if (chosen_default.compare_exchange_strong(impl_, automatic)) impl_ = automatic;
}

Device::Device(std::string_view filter) : Device(select_by(filter, "")) {}

int Device::default_selector_score() const {
  const auto rank = std::ranges::find_if(kRanks, [&](Rank candidate) {
    return candidate.backend == info().backend && candidate.type == info().device_type;
  });
  return 100 * static_cast<int>(kRanks.end() - rank);
}

DeviceSelector::DeviceSelector(std::string_view filter) : filter_(filter) {
  parse_filters(filter, "");
}

int DeviceSelector::score(Device device) const {
  if (filter_) {
    return matches_any(parse_filters(*filter_, ""), device) ? device.default_selector_score() : -1;
  }
  constexpr int kAboveEveryRank = 100 * kRanks.size();
  return device.default_selector_score() + (device == Device() ? kAboveEveryRank : 0);
}

Device select_device_with_aspects(std::span<const Aspect> required,
                                  std::span<const Aspect> excluded) {
  const auto suits = [&](const DeviceInfo& info) {
    const auto has = [&](Aspect aspect) { return info.has(aspect); };
    return std::ranges::all_of(required, has) && std::ranges::none_of(excluded, has);
  };
  if (const auto device = best_match(std::array{Filter{}}, suits)) return *device;
  std::vector<std::string> wishes;
  for (const Aspect aspect : required) wishes.push_back(cat("with ", aspect));
  for (const Aspect aspect : excluded) wishes.push_back(cat("without ", aspect));
  fail(Errc::device_creation, "there is no device ", join(wishes, " and "), ". The devices are ",
       available_devices());
}

void set_default_device(Device device) { chosen_default = &device.impl(); }

void reset_default_device() { chosen_default = nullptr; }

}  // namespace hetra
