#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "hetra/enums.hpp"

namespace hetra::runtime {

/// Which devices a value of `ONEAPI_DEVICE_SELECTOR` leaves visible.
class Visibility {
 public:
  /// Throws if `selector` is malformed. An empty one shows everything.
  explicit Visibility(std::string_view selector);

  /// `index` counts the back end's devices, the hidden ones too.
  bool shows(Backend backend, DeviceType type, std::int64_t index) const;
  /// Whether some term asks for the host, which is visible in any case.
  bool asks_for_host() const;
  /// Whether the back end's driver is worth starting.
  bool may_show(Backend backend) const;

 private:
  struct Term {
    bool matches(Backend of_backend, DeviceType of_type, std::int64_t at) const {
      return backend && covers(*backend, of_backend) && covers(type, of_type) &&
             index.value_or(at) == at;
    }

    bool discards;
    /// Nothing for a back end that SYCL knows and hetra does not.
    std::optional<Backend> backend;
    DeviceType type;
    std::optional<std::int64_t> index;
  };

  std::vector<Term> terms_;
};

}  // namespace hetra::runtime
