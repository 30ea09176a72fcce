#include <unistd.h>

#include "bindings.hpp"
#include "runtime/lines.hpp"

namespace hetra::python {
namespace {

void* release_gil() noexcept { return holds_gil() ? PyEval_SaveThread() : nullptr; }

/// Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown by unwinding it,
/// which aborts the process at the first noexcept frame. This parks the thread instead.
struct ParkIfUnwound {
  ~ParkIfUnwound() {
    while (armed) pause();
  }
  bool armed = true;
};

[[gnu::noinline]] void restore_thread(void* state) {
  ParkIfUnwound guard;
  PyEval_RestoreThread(static_cast<PyThreadState*>(state));
  guard.armed = false;
}

void acquire_gil(void* state) noexcept {
  if (state != nullptr) restore_thread(state);
}

bool warn(const char* message) {
  if (!holds_gil()) return false;
  if (PyErr_WarnEx(PyExc_RuntimeWarning, message, 1) != 0) throw nb::python_error();
  return true;
}

}  // namespace
}  // namespace hetra::python

NB_MODULE(_core, module) {
  using namespace hetra::python;  // NOLINT(google-build-using-namespace)
  nb::set_leak_warnings(false);   // Other libraries' caches may hold arrays until after exit.
  hetra::set_blocking_hooks({release_gil, acquire_gil});
  hetra::set_warning_handler(warn);
  if constexpr (kIsFreeThreaded) {
    nb::module_::import_("os").attr("register_at_fork")(
        "before"_a = nb::cpp_function(hetra::pause_for_fork),
        "after_in_parent"_a = nb::cpp_function(hetra::resume_after_fork));
  }

  module.attr("__version__") = HETRA_VERSION;
  module.def("add_package_folder",
             [](const nb::bytes& folder) { hetra::add_package_folder(folder.c_str()); });
  module.def(
      "with_room", [](Any make) { return with_room(make); },
      nb::sig("def with_room(make: collections.abc.Callable[[], typing.Any], /) -> typing.Any"));
  module.def("wait_for_all_queues", hetra::wait_for_all_queues);
  bind_errors(module);
  bind_enums(module);
  bind_devices(module);
  bind_platforms(module);
  bind_contexts(module);
  bind_events(module);
  bind_memory(module);
  bind_kernels(module);
  bind_kernel_arguments(module);
  bind_queues(module);
  bind_placement(module);
  ArrayClass array = bind_array(module);
  bind_methods(array);
  bind_indexing(module, array);
  bind_elementwise(module, array);
  bind_elementwise_kernel(module);
  bind_creation(module);
  bind_manipulation(module);
  bind_reductions(module);
  bind_data_types(module);
  bind_searching(module);
  bind_linalg(module, array);
  bind_fft(module);
  bind_random(module);
  bind_dlpack(module, array);
  bind_buffer(module, array);
  bind_cuda_interface(module, array);
  bind_native(module);
  bind_protocols(array);
  bind_lines(module);
  bind_profile(module);
  bind_statistics(module);
  bind_fuse(module);
  bind_numpy(module);
}
