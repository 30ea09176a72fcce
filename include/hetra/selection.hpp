#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hetra/device.hpp"
#include "hetra/export.hpp"

namespace hetra {

/// Ranks devices by a filter string, or as the default choice does.
class HETRA_API DeviceSelector {
 public:
  /// Ranks as the default choice does.
  DeviceSelector() = default;
  /// Throws if `filter` is malformed, though not if nothing matches it.
  explicit DeviceSelector(std::string_view filter);

  /// Higher is better, and negative rejects.
  int score(Device device) const;
  /// The best device. Throws `Errc::device_creation` if none matches.
  Device select() const { return filter_ ? Device(*filter_) : Device(); }

 private:
  std::optional<std::string> filter_;
};

/// The best device with all of the `required` aspects and none of the `excluded`.
HETRA_API Device select_device_with_aspects(std::span<const Aspect> required,
                                            std::span<const Aspect> excluded = {});

/// Makes `device` the one that `Device()` gives.
HETRA_API void set_default_device(Device device);
/// Undoes `set_default_device`.
HETRA_API void reset_default_device();

}  // namespace hetra
