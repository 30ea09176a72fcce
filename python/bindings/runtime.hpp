#pragma once

#include <optional>

#include "bindings.hpp"

namespace hetra::python {

/// `SyclQueue`. A queue has one such object at a time, so that `x.sycl_queue is q` holds.
class QueueObject {
 public:
  QueueObject(nb::handle self, Queue queue);
  QueueObject(const QueueObject&) = delete;
  QueueObject& operator=(const QueueObject&) = delete;
  ~QueueObject();

  /// The Python object that holds this.
  const nb::handle self;
  const Queue queue;
};

nb::typed<nb::object, QueueObject> to_python(const Queue& queue);

/// `tensor.Device`: the Array API's device, which is a queue.
struct ArrayDevice {
  Queue queue;
};

/// Takes a `SyclDevice` or a filter string; None gives the default device.
Device device_from(nb::handle object);

/// The queue that a `device=` argument stands for.
Queue queue_from(nb::handle device);

/// The queue that the arguments `device=` and `sycl_queue=` ask for, if they ask for one.
std::optional<Queue> queue_from(nb::handle device, nb::handle sycl_queue);

/// Runs `make`, and reports a failure to find its device as `code`.
template <class Make>
auto creating(Errc code, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    if (error.code() != Errc::device_creation && error.code() != Errc::driver) throw;
    throw Error(code, error.what());
  }
}

}  // namespace hetra::python
