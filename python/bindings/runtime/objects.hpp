#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bindings.hpp"
#include "runtime/docstrings/handles.hpp"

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

/// What equality and hashes go by. The Array API's device for a root device's cached queue equals
/// that device, as the standard asks.
struct Identity {
  const void* operator()(Device device) const { return &device.impl(); }
  const void* operator()(const Queue& queue) const {
    const Device device = queue.device();
    return !device.parent() && queue == Queue::cached(device) ? (*this)(device) : &queue.impl();
  }
  const void* operator()(const QueueObject& object) const { return (*this)(object.queue); }
  const void* operator()(const ArrayDevice& object) const { return (*this)(object.queue); }
};

/// Takes a `SyclDevice` or a filter string; None gives the default device.
Device device_from(nb::handle object);

/// The queue that a `device=` argument stands for.
Queue queue_from(nb::handle device);

/// The queue that the arguments `device=` and `sycl_queue=` ask for, if they ask for one.
std::optional<Queue> queue_from(nb::handle device, nb::handle sycl_queue);

/// Takes None, a `SyclEvent`, or an iterable of them.
std::vector<Event> events_from(nb::handle object);

/// Takes whatever `SyclQueue.submit` does. `index` is the argument's, for errors.
KernelArgument kernel_argument_from(nb::handle object, std::size_t index);

/// Adds the commands to `SyclQueue`.
void bind_commands(nb::class_<QueueObject>& queue);

/// A descriptor's value, as dpctl gives it.
template <class T>
auto descriptor_to_python(const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    return decoded(value);
  } else if constexpr (std::same_as<T, AffinityDomain>) {
    return to_string(value);
  } else {
    return value;
  }
}

template <NamedEnum Enum>
auto descriptor_to_python(const std::vector<Enum>& values) {
  nb::list items;
  for (const Enum value : values) items.append(descriptor_to_python(value));
  return nb::typed<nb::tuple, decltype(descriptor_to_python(values[0])), nb::ellipsis>(
      nb::tuple(items));
}

/// Defines `addressof_ref`. A handle of the C API is the address of a C++ object.
template <class T, class Get = std::identity>
void def_address(nb::class_<T>& bound, Get get = {}) {
  bound.def(
      "addressof_ref",
      [get](const T& self) { return reinterpret_cast<std::uintptr_t>(&std::invoke(get, self)); },
      handle_docs::kAddress);
}

/// Never dpctl's names, under which SYCL code would take these for its own objects.
template <class T>
inline constexpr const char* kCapsuleName = std::same_as<T, Queue>     ? "hetra.Queue"
                                            : std::same_as<T, Context> ? "hetra.Context"
                                                                       : "hetra.Event";

template <class T>
nb::capsule to_capsule(const T& value) {
  return {new T(value), kCapsuleName<T>, [](void* copy) noexcept { delete static_cast<T*>(copy); }};
}

/// Null unless `object` is such a capsule.
template <class T>
const T* from_capsule(nb::handle object) {
  const bool is_one = PyCapsule_IsValid(object.ptr(), kCapsuleName<T>) != 0;
  return is_one ? static_cast<T*>(PyCapsule_GetPointer(object.ptr(), kCapsuleName<T>)) : nullptr;
}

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
