#include "runtime/devices/visibility.hpp"

#include <algorithm>

#include "base/settings.hpp"
#include "base/text.hpp"

namespace hetra::runtime {
namespace {

std::optional<DeviceType> type_from(std::string_view word) {
  if (word == "*") return DeviceType::all;
  if (word == "fpga" || word == "acc") return DeviceType::accelerator;
  return from_string<DeviceType>(word);
}

}  // namespace

Visibility::Visibility(std::string_view selector) {
  const auto refuse = [&](std::string_view part) {
    fail(Errc::value, "ONEAPI_DEVICE_SELECTOR is '", selector, "', in which '", part,
         "' is not understood; write terms such as opencl:*, *:gpu,cpu or !cuda:0 with ; between");
  };
  const std::string lower = lower_case(selector);
  for (std::string_view term : split(lower, ';')) {
    const bool discards = term.starts_with('!');
    const auto halves = split(term.substr(discards ? 1 : 0), ':');
    if (halves.size() != 2) refuse(term);
    const auto backend = halves[0] == "*" ? Backend::all : from_string<Backend>(halves[0]);
    if (!backend && halves[0] != "native_cpu" && halves[0] != "offload") refuse(halves[0]);

    for (const std::string_view device : split(halves[1], ',')) {
      // Sub-devices are never listed, so a term for some ("0.*") shows the device that has them.
      const std::string_view root = device.substr(0, device.find('.'));
      if (discards && root != device) continue;
      const auto index = root.starts_with('-') ? std::nullopt : parse_integer(root);
      if (!index && !type_from(root)) refuse(device);
      terms_.push_back({discards, backend, type_from(root).value_or(DeviceType::all), index});
    }
  }
  if (std::ranges::all_of(terms_, &Term::discards)) {
    terms_.push_back({false, Backend::all, DeviceType::all, std::nullopt});
  }
}

bool Visibility::shows(Backend backend, DeviceType type, std::int64_t index) const {
  bool shown = false;
  for (const Term& term : terms_) {
    if (term.matches(backend, type, index)) {
      if (term.discards) return false;
      shown = true;
    }
  }
  return shown;
}

bool Visibility::asks_for_host() const {
  return std::ranges::any_of(terms_, [](const Term& term) {
    return !term.discards && term.matches(Backend::host, DeviceType::cpu, 0);
  });
}

bool Visibility::may_show(Backend backend) const {
  bool shown = false;
  for (const Term& term : terms_) {
    if (!term.backend || !covers(*term.backend, backend)) continue;
    if (term.discards && term.type == DeviceType::all && !term.index) return false;
    shown |= !term.discards;
  }
  return shown;
}

}  // namespace hetra::runtime
