#pragma once

// What the bindings need to be safe for threads, whether or not Python has a GIL.

#include <nanobind/nanobind.h>

#include <atomic>
#include <memory>

namespace hetra::python {

namespace nb = nanobind;

#ifdef Py_GIL_DISABLED
inline constexpr bool kIsFreeThreaded = true;
#else
inline constexpr bool kIsFreeThreaded = false;
#endif

/// Whether this thread may call Python. Without a GIL, any number of threads may at once.
inline bool holds_gil() {
  // PyGILState_Check always says yes once the process has had a subinterpreter.
  const PyThreadState* running = _PyThreadState_UncheckedGet();
  return running != nullptr && running == PyGILState_GetThisThreadState();
}

/// What the lambda `make` gave when it was first needed. A static's initialiser would hold a lock
/// while Python runs, and could deadlock. Here each thread that comes early calls `make`.
template <class Make>
const auto& made_once(const Make& make) {
  using Value = decltype(make());
  static constinit std::atomic<const Value*> made = nullptr;
  const Value* known = made.load(std::memory_order_acquire);
  if (known != nullptr) [[likely]] {
    return *known;
  }
  auto fresh = std::make_unique<const Value>(make());
  return made.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
}

/// The items of a list or a tuple. Python code that runs meanwhile may change a list, so ask for
/// the size again after any. Without a GIL another thread could at any time, so a list is copied.
class Items {
 public:
  explicit Items(nb::handle sequence) : sequence_(sequence) {
    if (!kIsFreeThreaded || !PyList_Check(sequence.ptr())) return;
    sequence_ = copy_ = nb::steal(PyList_AsTuple(sequence.ptr()));
    if (!copy_.is_valid()) throw nb::python_error();
  }

  Py_ssize_t size() const { return PySequence_Fast_GET_SIZE(sequence_.ptr()); }
  PyObject* const* begin() const { return PySequence_Fast_ITEMS(sequence_.ptr()); }
  PyObject* const* end() const { return begin() + size(); }
  nb::handle operator[](Py_ssize_t i) const { return begin()[i]; }

 private:
  nb::handle sequence_;
  nb::object copy_;
};

/// A new reference to an instance of a bound class, or no object if it is being destroyed.
inline nb::object borrow_if_alive(nb::handle object) {
#if PY_VERSION_HEX >= 0x030E0000
  return PyUnstable_TryIncRef(object.ptr()) != 0 ? nb::steal(object) : nb::object();
#else
  return Py_REFCNT(object.ptr()) > 0 ? nb::borrow(object) : nb::object();
#endif
}

}  // namespace hetra::python
