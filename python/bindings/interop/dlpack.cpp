// Exchange with other array libraries through DLPack.

#include "interop/dlpack.hpp"

#include <bit>
#include <limits>

#include "array/docstrings.hpp"
#include "array/functions.hpp"
#include "interop/exchange.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using namespace dlpack;  // NOLINT(google-build-using-namespace)

constexpr Place kOnHost{kCpu, 0};

[[noreturn]] void refuse(const std::string& reason) { throw Error(Errc::exchange, reason); }

ElementType element_type(DType type) {
  constexpr std::array<std::uint8_t, 5> kCodes{6, 1, 0, 2, 5};  // By `Kind`.
  return {kCodes[static_cast<std::size_t>(kind_of(type))],
          static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

Place place_of(Device device) {
  const Backend backend = device.info().backend;
  if (backend == Backend::host) return kOnHost;
  const std::vector<Device> all = get_devices(backend);
  while (const auto parent = device.parent()) device = *parent;
  const std::intptr_t number = backend == Backend::cuda
                                   ? std::bit_cast<std::intptr_t>(device.native())
                                   : std::ranges::find(all, device) - all.begin();
  if (backend == Backend::level_zero) return {kExtension, static_cast<std::int32_t>(number)};
  return {backend == Backend::cuda ? kCuda : kOpenCl, static_cast<std::int32_t>(number)};
}

Place place_of(const Array& x) {
  return host_can_read(x) ? kOnHost : place_of(x.memory().device());
}

Device device_at(Place place) {
  if (place.kind == kCudaHost) place = kOnHost;
  if (place.kind == kCudaManaged) place.kind = kCuda;
  if (place == kOnHost) return Device("host");
  for (const Device device : get_devices()) {
    if (place_of(device) == place) return device;
  }
  const nb::object absent = nb::module_::import_("hetra._errors").attr("AbsentDeviceError");
  PyErr_Format(absent.ptr(), "hetra has no device for DLPack's (%d, %d)", place.kind, place.number);
  throw nb::python_error();
}

Dims pair_from(nb::handle object, const char* name) {
  if (!nb::isinstance<nb::tuple>(object) || nb::len(object) != 2) {
    wrong_type(name, "a tuple of two integers", object);
  }
  Dims pair = dims_from(object, name);
  for (std::int64_t& part : pair) {
    part = std::clamp<std::int64_t>(part, -1, std::numeric_limits<std::int32_t>::max());
  }
  return pair;
}

Place place_from(nb::handle object, const char* name) {
  const Dims pair = pair_from(object, name);
  return {static_cast<DeviceKind>(pair[0]), static_cast<std::int32_t>(pair[1])};
}

std::tuple<int, int> as_tuple(Place place) { return {place.kind, place.number}; }

template <class Managed>
nb::capsule to_capsule(Array x, std::uint64_t flags) {
  struct Lent {
    Managed managed;
    Array array;
    Export loan{array.memory()};
  };
  auto* const lent = new Lent{{}, std::move(x)};
  const Array& array = lent->array;
  Managed& managed = lent->managed;
  managed.tensor = {lent->loan.data() + array.layout().offset * size_of(array.dtype()),
                    place_of(array),
                    static_cast<std::int32_t>(array.ndim()),
                    element_type(array.dtype()),
                    const_cast<std::int64_t*>(array.shape().data()),
                    const_cast<std::int64_t*>(array.strides().data()),
                    0};
  managed.manager = lent;
  managed.deleter = [](Managed* self) { delete static_cast<Lent*>(self->manager); };
  if constexpr (std::same_as<Managed, Versioned>) {
    managed.major = 1;
    managed.flags = flags;
  }
  // Whoever takes the tensor renames the capsule.
  PyObject* capsule = PyCapsule_New(&managed, Managed::kName, [](PyObject* self) {
    if (PyCapsule_IsValid(self, Managed::kName) == 0) return;
    auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(self, Managed::kName));
    unused->deleter(unused);
  });
  if (capsule == nullptr) throw nb::python_error();
  return nb::steal<nb::capsule>(capsule);
}

/// Sees to it that the consumer's work on `stream` comes after all work so far on `x`.
void order_before(nb::handle stream, const Array& x) {
  const Queue queue = x.memory().queue();
  if (stream.equal(nb::int_(-1))) return;
  // A consumer that names no stream may use any.
  if (stream.is_none() || host_can_read(x)) return queue.wait();
  if (const QueueObject* consumer = instance<QueueObject>(stream)) {
    consumer->queue.submit_barrier(std::array{queue.submit_barrier()});
    return;
  }
  const NativeHandle consumer = stream_from(stream);
  try {
    queue.precede_native(consumer);
  } catch (const Error& error) {
    if (error.code() != Errc::value) throw;
    queue.wait();  // The stream is of another context.
  }
}

nb::capsule lend(In x, Any stream, Any max_version, Any dl_device, Any copy_argument) {
  if (!stream.is_none() && PyLong_Check(stream.ptr()) == 0) required<QueueObject>(stream, "stream");
  const bool is_versioned = !max_version.is_none() && pair_from(max_version, "max_version")[0] >= 1;
  const Copy copy = copy_from(copy_argument);
  Place place = dl_device.is_none() ? place_of(x) : place_from(dl_device, "dl_device");
  const bool is_private = place.kind == kOpenCl || place.kind == kExtension;
  if (is_private && dl_device.is_none() && copy == Copy::always) place = kOnHost;
  if (place.kind != kCpu && place.kind != kCuda) {
    refuse(
        "other libraries can take only host and CUDA memory; ask for a copy with "
        "from_dlpack(x, device='cpu'), or make the array with usm_type='shared'");
  }
  const bool moves = place != place_of(x);
  if (moves && copy == Copy::never) refuse("copy=False, but the array is on another device");
  const bool copies = moves || copy == Copy::always;
  if (!copies && !x.writable() && !is_versioned) {
    refuse("DLPack before version 1 cannot mark an array as read-only; lend a copy");
  }
  Array lent =
      moves    ? asarray(x, {{}, Queue::cached(device_at(place)), UsmKind::device}, Copy::always)
      : copies ? asarray(x, {}, Copy::always)
               : x;
  order_before(stream, lent);
  const std::uint64_t flags =
      (lent.writable() ? 0 : Versioned::kReadOnly) | (copies ? Versioned::kCopied : 0);
  return is_versioned ? to_capsule<Versioned>(std::move(lent), flags)
                      : to_capsule<Legacy>(std::move(lent), flags);
}

DType type_of(const Tensor& tensor) {
  for (std::size_t i = 0; i < kDTypes.size(); ++i) {
    if (element_type(static_cast<DType>(i)) == tensor.type) return static_cast<DType>(i);
  }
  refuse("hetra has no type for DLPack's code " + std::to_string(tensor.type.code) + " with " +
         std::to_string(tensor.type.bits) + " bits; convert the array first");
}

/// CuPy divides a negative stride in bytes as if it had no sign, which this undoes.
Dims strides_of(const Tensor& tensor, DType type) {
  Dims strides(std::span<const std::int64_t>(tensor.strides, tensor.rank));
  const std::int64_t size = size_of(type);
  for (std::int64_t& stride : strides) {
    stride = static_cast<std::int64_t>(static_cast<std::uint64_t>(stride) * size) / size;
  }
  return strides;
}

/// Takes the tensor over, and views it on `queue`.
template <class Managed>
Array adopt(nb::handle capsule, const Queue& queue, Copy copy) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::kName));
  bool writable = true;
  if constexpr (std::same_as<Managed, Versioned>) {
    if (managed->major != 1) refuse("this DLPack version is too new; update hetra");
    writable = (managed->flags & Versioned::kReadOnly) == 0;
  }
  const Tensor& tensor = managed->tensor;
  const DType type = type_of(tensor);
  if (device_at(tensor.place).info().backend != queue.device().info().backend) {
    refuse("the tensor is not on the device that __dlpack_device__ gave");
  }
  if (tensor.rank < 0 || std::cmp_greater(tensor.rank, kMaxRank)) {
    refuse("an array has at most " + std::to_string(kMaxRank) + " axes");
  }
  const Dims shape(std::span<const std::int64_t>(tensor.shape, tensor.rank));
  const Dims strides =
      tensor.strides == nullptr ? contiguous_strides(shape) : strides_of(tensor, type);
  PyCapsule_SetName(capsule.ptr(), Managed::kUsedName);
  const std::shared_ptr<Managed> owner(managed, [](Managed* self) {
    if (self->deleter == nullptr || !nb::is_alive()) return;
    const nb::gil_scoped_acquire gil;
    self->deleter(self);
  });
  return Array::from_native(
      queue, UsmKind::device, static_cast<std::byte*>(tensor.data) + tensor.byte_offset, type,
      shape, strides, {.writable = writable, .may_copy = copy != Copy::never, .owner = owner});
}

/// `wishes` are keywords that a producer from before version 1 does not take.
nb::object capsule_of(nb::handle object, const Queue& queue, const nb::dict& wishes) {
  // The producer makes this stream wait for its own work.
  const nb::object stream = is_on_cuda(queue) ? nb::cast(address_of(queue.native())) : nb::none();
  const nb::object lend = object.attr("__dlpack__");
  try {
    return lend("stream"_a = stream, "max_version"_a = nb::make_tuple(1, 0), **wishes);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    if (wishes.contains("dl_device")) {
      refuse("its library cannot copy it to the host through DLPack");
    }
    return lend("stream"_a = stream);
  }
}

Array borrow(Any object, Any device, Copy copy) {
  ArrayOptions options;
  options.queue = nb::isinstance<nb::tuple>(device)
                      ? Queue::cached(device_at(place_from(device, "device")))
                      : queue_from(device, nb::none());
  if (const Array* x = instance<Array>(object)) return asarray(*x, options, copy);
  if (!nb::hasattr(object, "__dlpack__") || !nb::hasattr(object, "__dlpack_device__")) {
    wrong_type("x", "an array with __dlpack__ and __dlpack_device__", object);
  }
  Place place = place_from(object.attr("__dlpack_device__")(), "__dlpack_device__()");
  nb::dict wishes;
  if (copy == Copy::never) wishes["copy"] = false;
  if (place.kind != kCpu && place.kind != kCuda && place.kind != kCudaHost &&
      place.kind != kCudaManaged) {
    if (!options.queue || copy == Copy::never) {
      refuse(
          "hetra can view only the host and CUDA memory of another library; to copy this, "
          "pass device= and allow a copy");
    }
    place = kOnHost;
    wishes["dl_device"] = as_tuple(place);
  }
  const Queue queue = Queue::cached(device_at(place));
  const nb::object capsule = capsule_of(object, queue, wishes);
  if (PyCapsule_IsValid(capsule.ptr(), Versioned::kName) != 0) {
    return asarray(adopt<Versioned>(capsule, queue, copy), options, copy);
  }
  if (PyCapsule_IsValid(capsule.ptr(), Legacy::kName) == 0) {
    refuse("__dlpack__ gave no capsule, or one that has been used");
  }
  return asarray(adopt<Legacy>(capsule, queue, copy), options, copy);
}

}  // namespace

void bind_dlpack(nb::module_& module, ArrayClass& array) {
  def_function(module, "from_dlpack", borrow, {"x", "device", "copy"});
  module.def("to_dldevice",
             [](Any device) { return as_tuple(place_of(required<Device>(device, "dev"))); });
  module.def("from_dldevice", [](Any place) { return device_at(place_from(place, "dl_dev")); });
  array
      .def(
          "__dlpack_device__", [](In x) { return as_tuple(place_of(x)); },
          "DLPack's kind and number of the device that holds the memory.")
      .def("__dlpack__", lend, nb::kw_only(), "stream"_a = nb::none(), "max_version"_a = nb::none(),
           "dl_device"_a = nb::none(), "copy"_a = nb::none(), kInterruptible,
           nb::sig("def __dlpack__(self, *, stream: int | SyclQueue | None = None, max_version: "
                   "tuple[int, int] | None = None, dl_device: tuple[int, int] | None = None, copy: "
                   "bool | None = None) -> typing.Any"),
           array_docs::kLend);
}

}  // namespace hetra::python
