// The creation functions, and copies to and from NumPy.

#include "hetra/creation.hpp"
#include "array/functions.hpp"
#include "runtime/memory.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Options = const ArrayOptions&;

ArrayOptions options_from(Any dtype, Any device, Any usm_type, Any sycl_queue, Any order,
                          std::string_view orders) {
  return {.dtype = optional_dtype_from(dtype),
          .queue = queue_from(device, sycl_queue),
          .usm_kind = usm_type.is_none() ? std::nullopt : std::optional(usm_kind_from(usm_type)),
          .order = order_from(order, orders)};
}

Array upload(Any data, ArrayOptions options, Any copy) {
  if (copy_from(copy) == Copy::never) {
    throw Error(Errc::value,
                "copy=False, but data that is not a usm_ndarray must be copied into one");
  }
  if (!options.queue) options.queue = Queue::cached();
  if (!options.usm_kind) options.usm_kind = UsmKind::device;
  return asarray(HostBuffer(data).array(), options, Copy::always);
}

std::vector<Array> grids(Any objects, Any indexing) {
  const std::string_view name = text_from(indexing, "indexing");
  if (name != "xy" && name != "ij") throw Error(Errc::value, "indexing must be 'xy' or 'ij'");
  std::vector<Array> vectors;
  for (const nb::handle object : objects) vectors.push_back(array_from(object, "each vector"));
  return meshgrid(vectors, name == "xy" ? GridIndexing::xy : GridIndexing::ij);
}

}  // namespace

void bind_creation(nb::module_& module) {
  nb::class_<ArrayOptions>(module, "ArrayOptions")
      .def_prop_ro(
          "dtype",
          [](Options options) {
            return options.dtype ? to_python(*options.dtype) : nb::handle(Py_None);
          },
          nb::sig("def dtype(self) -> numpy.dtype[typing.Any] | None"))
      .def_prop_ro("device", [](Options options) {
        return options.queue ? std::optional(ArrayDevice{*options.queue}) : std::nullopt;
      });
  module.attr("MAX_RANK") = kMaxRank;
  module.def("options", options_from);

  module.def("is_plain_data", [](Any object) { return is_plain_data(object); });
  module.def("array_from_interface", [](Any object) { return array_from_interface(object); });
  module.def("upload", upload, kInterruptible);
  module.def(
      "download",
      [](Any target, const Array& x) {
        const HostBuffer buffer(target);
        transfer(buffer.array(), x);
      },
      kInterruptible);
  module.def(
      "asarray",
      [](Any x, Options options, Any copy) {
        return same_or_new(x, asarray(array_from(x), options, copy_from(copy)));
      },
      kInterruptible);

  def_function(module, "empty", empty, {"shape", "options"});
  def_function(module, "zeros", zeros, {"shape", "options"});
  def_function(module, "ones", ones, {"shape", "options"});
  def_function(module, "full", full, {"shape", "fill_value", "options"});
  def_function(module, "empty_like", empty_like, {"x", "options"});
  def_function(module, "zeros_like", zeros_like, {"x", "options"});
  def_function(module, "ones_like", ones_like, {"x", "options"});
  def_function(module, "full_like", full_like, {"x", "fill_value", "options"});
  def_function(module, "arange", arange, {"start", "stop", "step", "options"});
  def_function(module, "linspace", linspace, {"start", "stop", "num", "endpoint", "options"});
  def_function(module, "eye",
               +[](std::int64_t rows, std::int64_t columns, Any k, Options options) {
                 return eye(rows, columns, clipped_integer(k), options);
               },
               {"n_rows", "n_cols", "k", "options"});
  module.def(
      "tril", [](Any x, Any k) { return tril(array_from(x), clipped_integer(k)); }, kInterruptible);
  module.def(
      "triu", [](Any x, Any k) { return triu(array_from(x), clipped_integer(k)); }, kInterruptible);
  module.def("meshgrid", grids, kInterruptible);
}

}  // namespace hetra::python
