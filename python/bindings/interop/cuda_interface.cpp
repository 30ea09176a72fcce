// `__cuda_array_interface__`, version 3, and `__cuda_stream__`, version 0.

#include "convert.hpp"
#include "interop/exchange.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

/// Libraries ask with `hasattr`, so off CUDA the two must be missing.
void check_on_cuda(const Queue& queue, const char* attribute) {
  if (is_on_cuda(queue)) return;
  throw nb::attribute_error(
      (std::string(attribute) + " is for CUDA, and this is on " + to_string(queue.device()))
          .c_str());
}

Interface describe(const Array& x) {
  check_on_cuda(x.queue(), "__cuda_array_interface__");
  // So no stream is named: PyTorch would not read it, JAX would refuse it, and CuPy and Numba would
  // wait for it on the host in any case.
  wait_on(x.to_device(x.queue()).queue());
  Dims strides = x.strides();
  for (std::int64_t& stride : strides) stride *= size_of(x.dtype());
  nb::dict fields;
  fields["shape"] = to_python(x.shape());
  fields["typestr"] = to_python(x.dtype()).attr("str");
  fields["data"] = nb::make_tuple(x.size() == 0 ? 0 : address_of(x.data()), !x.writable());
  fields["strides"] = x.is_c_contiguous() ? nb::none() : nb::object(to_python(strides));
  fields["stream"] = nb::none();
  fields["version"] = 3;
  return fields;
}

std::vector<Device> gpus() {
  std::vector<Device> found = get_devices(Backend::cuda);
  if (found.empty()) {
    throw Error(Errc::value, "hetra has no CUDA device: " + why_no_devices(Backend::cuda));
  }
  return found;
}

Dims strides_from(nb::handle bytes, const Dims& shape, DType type) {
  if (bytes.is_none()) return contiguous_strides(shape);
  Dims strides = dims_from(bytes, "strides");
  for (std::int64_t& stride : strides) {
    if (stride % size_of(type) != 0) {
      throw Error(Errc::value, "its strides are not whole elements; pass a contiguous copy");
    }
    stride /= size_of(type);
  }
  return strides;
}

Array view_described_by(const nb::dict& fields, nb::handle owner, Copy copy) {
  const auto field = [&](const char* name) { return fields.attr("get")(name); };
  if (integer_from(field("version"), "version") > 3) {
    throw Error(Errc::value, "its version is too new; update hetra");
  }
  if (!field("mask").is_none()) throw Error(Errc::value, "it has a mask, which would be lost");
  const nb::object data = field("data");
  if (!is_list_or_tuple(data) || nb::len(data) != 2) {
    throw Error(Errc::value, "data must be an address and a read-only flag");
  }
  text_from(field("typestr"), "typestr");
  const DType type = dtype_from(field("typestr"));
  const Dims shape = dims_from(field("shape"), "shape");
  const Dims strides = strides_from(field("strides"), shape, type);
  // Numba names no stream for work on the default one, and versions before 3 name none at all.
  const nb::object named = field("stream");
  const NativeHandle stream = stream_from(named.is_none() ? nb::int_(kLegacyStream) : named);
  const Loan loan{!nb::bool_(data[1]), copy != Copy::never,
                  shared_with_core<nb::object>(nb::borrow(owner))};
  if (std::ranges::count(shape, 0) != 0) {
    return Array::from_native(Queue::cached(gpus()[0]), UsmKind::device, nullptr, type, shape,
                              strides, loan);
  }
  void* const first = std::bit_cast<void*>(size_from(data[0], "the address"));
  for (const Device gpu : gpus()) {
    const std::optional<UsmKind> kind = usm_kind_at(gpu, first);
    if (!kind) continue;
    const Queue queue = Queue::cached(gpu);
    queue.follow_native(stream);
    return Array::from_native(queue, *kind, first, type, shape, strides, loan);
  }
  throw Error(Errc::value, "its address is in the memory of no GPU that hetra lists");
}

Array borrow(Any object, Any copy) {
  return read_interface(object, "__cuda_array_interface__", [&](const nb::dict& fields) {
    return view_described_by(fields, object, copy_from(copy));
  });
}

}  // namespace

NativeHandle stream_from(nb::handle number) {
  constexpr std::int64_t kFirstAddress = 4096;
  const std::int64_t value = integer_from(number, "stream");
  if (value != kLegacyStream && value != kPerThreadStream && value < kFirstAddress) {
    throw Error(Errc::value, "stream " + std::to_string(value) +
                                 " is not a CUDA stream; pass its address, 1 for the legacy "
                                 "default stream or 2 for the per-thread one");
  }
  return std::bit_cast<NativeHandle>(value);
}

Queue queue_around(nb::handle stream) {
  const nb::object pair = stream.attr("__cuda_stream__")();
  if (!is_list_or_tuple(pair) || nb::len(pair) != 2 || !nb::object(pair[0]).equal(nb::int_(0))) {
    throw Error(Errc::value, "__cuda_stream__ must give the version 0 and a stream's address");
  }
  const nb::object number = pair[1];
  const NativeHandle handle = stream_from(nb::bool_(number) ? number : nb::int_(kLegacyStream));
  const auto owner = shared_with_core<nb::object>(nb::borrow(stream));
  for (const Device gpu : gpus()) {
    try {
      return Queue::from_native(Context::default_for(gpu), handle, owner);
    } catch (const Error& error) {
      if (error.code() != Errc::value) throw;
    }
  }
  throw Error(Errc::value, "the stream is not of the primary context of a GPU that hetra lists");
}

void bind_cuda_interface(nb::module_& module, ArrayClass& array) {
  module.def("array_from_cuda_interface", borrow);
  array.def_prop_ro("__cuda_array_interface__", describe,
                    "On CUDA, the array described for other libraries, once it is computed.");
  class_of<QueueObject>().def_prop_ro(
      "__cuda_stream__",
      [](const QueueObject& self) {
        check_on_cuda(self.queue, "__cuda_stream__");
        return nb::cpp_function(
            [queue = self.queue] { return nb::make_tuple(0, address_of(queue.native())); });
      },
      nb::sig("def __cuda_stream__(self) -> collections.abc.Callable[[], tuple[int, int]]"),
      "On CUDA, the method that gives other libraries the queue's stream.");
}

}  // namespace hetra::python
