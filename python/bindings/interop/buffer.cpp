// Arrays as buffers, and arrays of the bytes in a buffer.

#include "array/functions.hpp"
#include "interop/exchange.hpp"

namespace hetra::python {
namespace {

/// The `struct` module's code for a type.
const char* format_of(DType type) {
  static_assert(sizeof(long) == 8, "NumPy's int64 is 'l'");
  // By `Kind`, and then by the logarithm of the size.
  constexpr std::array<std::array<const char*, 5>, 5> kCodes{{{"?"},
                                                              {"B", "H", "I", "L"},
                                                              {"b", "h", "i", "l"},
                                                              {"", "e", "f", "d"},
                                                              {"", "", "", "Zf", "Zd"}}};
  return kCodes[static_cast<std::size_t>(kind_of(type))]
               [std::countr_zero(static_cast<unsigned>(size_of(type)))];
}

/// The exception with which a signal handler last ended a wait for a buffer. NumPy drops it and
/// tries another way in. Had it reached Python code, its traceback would have grown.
struct Interrupt {
  nb::object exception;
  nb::object traceback = exception.attr("__traceback__");
};
thread_local Interrupt* last_interrupt = nullptr;

/// Returns -1, as Python's pending calls do, if it has raised that exception again.
int raise_dropped_interrupt(void* = nullptr) {
  const std::unique_ptr<Interrupt> last(std::exchange(last_interrupt, nullptr));
  if (last == nullptr || !last->traceback.is(last->exception.attr("__traceback__"))) return 0;
  PyErr_SetObject(last->exception.type().ptr(), last->exception.ptr());
  return -1;
}

/// What a `Py_buffer` points to. The array's own shape can be set while it is lent.
struct Lent {
  Array array;
  Dims strides = {};
  std::optional<Export> loan = std::nullopt;
};

void check_readable(const Array& x) {
  if (host_can_read(x)) return;
  throw Error(Errc::type, "the host cannot read device memory of " +
                              to_string(x.memory().device()) +
                              "; copy it with hetra.tensor.asnumpy, or use usm_type='shared'");
}

void check_request(const Array& x, int flags) {
  const auto wants = [&](int request) { return (flags & request) == request; };
  if (wants(PyBUF_WRITABLE) && !x.writable()) throw Error(Errc::exchange, "the array is read-only");
  const bool suits = !wants(PyBUF_STRIDES) || wants(PyBUF_C_CONTIGUOUS) ? x.is_c_contiguous()
                     : wants(PyBUF_F_CONTIGUOUS)                        ? x.is_f_contiguous()
                     : wants(PyBUF_ANY_CONTIGUOUS) ? x.is_c_contiguous() || x.is_f_contiguous()
                                                   : true;
  if (!suits) {
    throw Error(Errc::exchange, "the array is not contiguous in the order asked for; pass a copy");
  }
}

int get_buffer(PyObject* object, Py_buffer* view, int flags) noexcept {
  view->obj = nullptr;
  try {
    auto lent = std::make_unique<Lent>(array_from(object));
    const Array& x = lent->array;
    check_readable(x);
    check_request(x, flags);
    if (!wait_for_buffer(x.memory().queue())) return -1;
    const std::int64_t size = size_of(x.dtype());
    for (const std::int64_t stride : x.strides()) lent->strides.push_back(stride * size);
    const bool has_shape = (flags & PyBUF_ND) != 0;
    const bool has_axes = has_shape && x.ndim() != 0;
    view->buf = lent->loan.emplace(x.memory()).data() + x.layout().offset * size;
    view->len = x.size() * size;
    view->itemsize = size;
    view->readonly = x.writable() ? 0 : 1;
    view->ndim = has_shape ? static_cast<int>(x.ndim()) : 1;
    view->format = (flags & PyBUF_FORMAT) != 0 ? const_cast<char*>(format_of(x.dtype())) : nullptr;
    view->shape = has_axes ? const_cast<Py_ssize_t*>(x.shape().data()) : nullptr;
    view->strides =
        has_axes && (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? lent->strides.data() : nullptr;
    view->suboffsets = nullptr;
    view->internal = lent.release();
    view->obj = Py_NewRef(object);
    return 0;
  } catch (const std::exception& error) {
    return refuse_buffer(error);
  }
}

void release_buffer(PyObject*, Py_buffer* view) noexcept {
  delete static_cast<Lent*>(view->internal);
}

/// NumPy tries the buffer first, and drops its error. This is where it goes next.
nb::object to_numpy(nb::pointer_and_handle<Array> x, Any dtype, Any copy) {
  check_readable(*x.p);
  const nb::object view = nb::module_::import_("builtins").attr("memoryview")(x.h);
  return nb::module_::import_("numpy").attr("asarray")(view, nb::handle(dtype),
                                                       "copy"_a = nb::handle(copy));
}

/// The host device takes a writable buffer over. Otherwise this copies it.
Array array_of_bytes(Any data, const Dims& shape, const ArrayOptions& options) {
  const auto bytes = shared_with_core<Bytes>(data, false);
  const Py_buffer& buffer = bytes->buffer();
  const Queue queue = options.queue ? *options.queue : Queue::cached();
  const Queue host = Queue::cached(Device("host"));
  const UsmKind kind = options.usm_kind.value_or(UsmKind::device);
  const DType type = options.dtype.value_or(DType::uint8);
  const Dims strides = contiguous_strides(shape, options.order);
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  if (buffer.len % size_of(type) != 0 || buffer.len / size_of(type) != count) {
    throw Error(Errc::value, std::to_string(buffer.len) + " bytes do not make " +
                                 std::to_string(count) + " elements of " +
                                 std::string(to_string(type)) + "; the data is damaged");
  }
  const Array view = Array::from_native(host, kind, buffer.buf, type, shape, strides,
                                        {.writable = buffer.readonly == 0, .owner = bytes});
  const bool will_do = queue == host && view.writable();
  return will_do ? view : asarray(view, {type, queue, kind}, Copy::always);
}

}  // namespace

bool wait_for_buffer(const Queue& queue) {
  if (raise_dropped_interrupt() != 0) return false;
  try {
    wait_on(queue);
    return true;
  } catch (nb::python_error& interrupt) {
    last_interrupt = new Interrupt{nb::borrow(interrupt.value())};
    Py_AddPendingCall(raise_dropped_interrupt, nullptr);
    interrupt.restore();
    return false;
  }
}

int refuse_buffer(const std::exception& error) {
  const auto* const ours = dynamic_cast<const Error*>(&error);
  const bool lacks_memory = ours != nullptr && ours->code() == Errc::allocation;
  PyErr_Format(lacks_memory ? PyExc_MemoryError : PyExc_BufferError, "%s", error.what());
  return -1;
}

const PyType_Slot* array_buffer_slots() {
  static const std::array<PyType_Slot, 3> kSlots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)},
       {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
       {0, nullptr}}};
  return kSlots.data();
}

void bind_buffer(nb::module_& module, ArrayClass& array) {
  def_function(module, "array_of_bytes", array_of_bytes, {"data", "shape", "options"});
  // Unlike `_pointer`, this does not leave the memory exposed.
  module.def("address_for_comparing", [](Any object) {
    const Array& x = array_from(object);
    const std::byte* const first =
        Export(x.memory()).data() + x.layout().offset * size_of(x.dtype());
    return reinterpret_cast<std::uintptr_t>(first);
  });
  array.def_prop_ro("_host_can_read", host_can_read)
      .def("__array__", to_numpy, "dtype"_a = nb::none(), "copy"_a = nb::none(),
           nb::sig("def __array__(self, dtype: typing.Any = None, copy: bool | None = None) -> "
                   "numpy.typing.NDArray[typing.Any]"),
           "A view for NumPy, if the host can read the memory, once the queue has computed it.");
}

}  // namespace hetra::python
