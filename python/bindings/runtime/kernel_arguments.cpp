// The objects that a kernel takes.

#include <array>
#include <bit>

#include "convert.hpp"
#include "runtime/docstrings/kernels.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using ArgumentKind = KernelArgument::Kind;

struct LocalAccessor : LocalMemory {};

LocalAccessor make_accessor(Any dtype, Any shape) {
  if (!is_list_or_tuple(shape)) wrong_type("shape", "a list or tuple", shape);
  std::vector<std::size_t> extents;
  for (const nb::handle extent : shape) extents.push_back(size_from(extent, "each extent"));
  if (extents.empty() || extents.size() > 3) {
    throw Error(Errc::value, "shape must have one to three extents");
  }
  return {LocalMemory::for_array(element_type_from(dtype), extents)};
}

/// By the letter that the `struct` module has for the type.
ArgumentKind kind_of_format(std::string_view format) {
  if (format.size() == 2 && std::string_view("<=@").find(format[0]) != std::string_view::npos) {
    format.remove_prefix(1);
  }
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format) != std::string_view::npos;
  };
  if (is_one_of("?cbBhHiIlLqQnN")) return ArgumentKind::integer;
  if (is_one_of("efd")) return ArgumentKind::real;
  return is_one_of("P") ? ArgumentKind::pointer : ArgumentKind::bytes;
}

template <class Class>
void def_is_available(Class& bound) {
  bound.def_static("is_available", [] { return true; }, argument_docs::kIsAvailable);
}

}  // namespace

KernelArgument kernel_argument_from(nb::handle object, std::size_t index) {
  if (const Array* array = instance<Array>(object)) return *array;
  if (const auto* memory = instance<MemoryObject>(object)) return memory->region();
  if (const auto* local = instance<LocalMemory>(object)) return *local;
  if (const auto* local = instance<LocalAccessor>(object)) return *local;
  if (const auto* raw = instance<KernelArgument>(object)) return *raw;

  const char* advice = "USM memory, a usm_ndarray, or a NumPy or ctypes scalar such as np.int32(1)";
  if (PyObject_CheckBuffer(object.ptr()) != 0) {
    const Bytes bytes(object, false);
    const Py_buffer& buffer = bytes.buffer();
    const std::string_view format = buffer.format != nullptr ? buffer.format : "B";
    const bool is_swapped = format.starts_with('>') || format.starts_with('!');
    if (buffer.ndim == 0 && !is_swapped) {
      return {kind_of_format(format), buffer.buf, bytes.text().size()};
    }
    advice = is_swapped ? "in the machine's byte order"
                        : "on the device (copy it with asarray), or wrapped in a RawKernelArg";
  }
  throw Error(Errc::kernel_argument, "argument " + std::to_string(index) + " is a " +
                                         nb::inst_name(object).c_str() + ", but must be " + advice);
}

void bind_kernel_arguments(nb::module_& module) {
  nb::class_<LocalAccessor>(module, "LocalAccessor", argument_docs::kLocalAccessor)
      .def(
          "__init__",
          [](LocalAccessor* self, Any dtype, Any shape) {
            new (self) LocalAccessor(make_accessor(dtype, shape));
          },
          "dtype"_a, "shape"_a)
      .def("__repr__", [](const LocalAccessor& self) {
        return "<hetra.LocalAccessor of " + std::to_string(self.bytes) + " bytes>";
      });

  nb::class_<LocalMemory> local(module, "WorkGroupMemory", argument_docs::kWorkGroupMemory);
  def_is_available(local);
  local
      .def(
          "__init__",
          [](LocalMemory* self, Any bytes) { new (self) LocalMemory{size_from(bytes, "nbytes")}; },
          "nbytes"_a)
      .def(
          "__init__",
          [](LocalMemory* self, Any dtype, Any count) {
            new (self) LocalMemory(
                LocalMemory::for_array(dtype_from(dtype), std::array{size_from(count, "count")}));
          },
          "dtype"_a, "count"_a);

  nb::class_<KernelArgument> raw(module, "RawKernelArg", argument_docs::kRawKernelArg);
  def_is_available(raw);
  raw.def(
         "__init__",
         [](KernelArgument* self, Any buffer) {
           const Bytes bytes(buffer, false);
           new (self) KernelArgument(ArgumentKind::bytes, bytes.text().data(), bytes.text().size());
         },
         "buffer"_a)
      .def(
          "__init__",
          [](KernelArgument* self, Any count, Any address) {
            new (self) KernelArgument(ArgumentKind::bytes,
                                      std::bit_cast<void*>(size_from(address, "address")),
                                      size_from(count, "count"));
          },
          "count"_a, "address"_a);
}

}  // namespace hetra::python
