#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "hetra/export.hpp"

namespace hetra {

/// What went wrong. The Python package has one exception class for each.
enum class Errc : std::uint8_t {
  value,             ///< An argument has a value that cannot be used.
  type,              ///< An argument is the wrong kind of thing.
  dtype,             ///< The operation is not defined for these data types.
  index,             ///< An index is out of range.
  axis,              ///< An axis is out of range.
  overflow,          ///< A number does not fit its data type.
  linear_algebra,    ///< A matrix is singular or indefinite, or a decomposition did not converge.
  exchange,          ///< Memory cannot be shared with another library in the way asked for.
  trace,             ///< A traced array is used in a way that a fused call cannot follow.
  placement,         ///< The inputs are on different queues.
  allocation,        ///< Memory could not be allocated.
  device_creation,   ///< No device matches.
  context_creation,  ///< The devices cannot form a context.
  queue_creation,    ///< The queue could not be made.
  sub_device,        ///< The device cannot be split in this way.
  compilation,       ///< A kernel bundle could not be built.
  kernel_range,      ///< A kernel's range has no dimension, or too many.
  kernel_argument,   ///< The arguments do not suit the kernel.
  kernel_submit,     ///< The kernel cannot run on this queue, or in such work-groups.
  driver,            ///< A driver or its compiler is missing, or reported a failure.
};

/// The one exception that hetra throws. `what()` names the cause and the way out.
class HETRA_API Error : public std::runtime_error {
 public:
  /// An error of this kind, whose `what()` is `message`.
  Error(Errc code, const std::string& message);

  /// What kind of thing went wrong.
  Errc code() const noexcept { return code_; }

 private:
  Errc code_;
};

/// Told the `Errc` of a failure in queued work, before the wait that finds it throws.
using ErrorHandler = void (*)(int);

}  // namespace hetra
