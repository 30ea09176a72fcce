// The creation functions, and copies to and from NumPy.

#include "convert.hpp"
#include "runtime.hpp"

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
          nb::sig("def dtype(self) -> numpy.dtype[typing.Any] | None"));
  module.def("options", options_from);

  module.def("upload", upload);
  module.def("download",
             [](Any target, const Array& x) { transfer(HostBuffer(target).array(), x); });
  module.def("asarray", [](Any x, Options options, Any copy) {
    return same_or_new(x, asarray(array_from(x), options, copy_from(copy)));
  });

  for (const auto& [name, make] :
       {std::pair("empty", &empty), std::pair("zeros", &zeros), std::pair("ones", &ones)}) {
    module.def(name, [create = make](Any shape, Options options) {
      return create(dims_from(shape, "shape"), options);
    });
  }
  for (const auto& [name, make] :
       {std::pair("empty_like", &empty_like), std::pair("zeros_like", &zeros_like),
        std::pair("ones_like", &ones_like)}) {
    module.def(name,
               [create = make](Any x, Options options) { return create(array_from(x), options); });
  }
  module.def("full", [](Any shape, Any value, Options options) {
    return full(dims_from(shape, "shape"), operand_from(value, "fill_value"), options);
  });
  module.def("full_like", [](Any x, Any value, Options options) {
    return full_like(array_from(x), operand_from(value, "fill_value"), options);
  });

  module.def("arange", [](Any start, Any stop, Any step, Options options) {
    return arange(scalar_from(start, "start"), scalar_from(stop, "stop"), scalar_from(step, "step"),
                  options);
  });
  module.def("linspace", [](Any start, Any stop, Any count, Any endpoint, Options options) {
    return linspace(scalar_from(start, "start"), scalar_from(stop, "stop"),
                    integer_from(count, "num"), static_cast<bool>(nb::bool_(endpoint)), options);
  });
  module.def("eye", [](Any rows, Any columns, Any k, Options options) {
    return eye(integer_from(rows, "n_rows"), integer_from(columns, "n_cols"), integer_from(k, "k"),
               options);
  });
  module.def("tril", [](Any x, Any k) { return tril(array_from(x), integer_from(k, "k")); });
  module.def("triu", [](Any x, Any k) { return triu(array_from(x), integer_from(k, "k")); });
  module.def("meshgrid", grids);
}

}  // namespace hetra::python
