// Kernel bundles and kernels.

#include <nanobind/stl/tuple.h>

#include "convert.hpp"
#include "runtime/docstrings/kernels.hpp"
#include "runtime/objects.hpp"

namespace hetra::python {
namespace {

using Bundle = const KernelBundle&;

/// Text, or a buffer.
std::string code_from(nb::handle object) {
  if (nb::isinstance<nb::str>(object)) return std::string(text_from(object, "the source"));
  if (PyObject_CheckBuffer(object.ptr()) == 0) wrong_type("the source", "str or bytes", object);
  return std::string(Bytes(object, false).text());
}

KernelBundle make_bundle(Any context, Any devices, Any language, Any code, Any options,
                         Any constants, bool link) {
  const std::string text = code_from(code);
  const auto specializations =
      constants.is_none() ? std::vector<Specialization>()
                          : each_required<Specialization>(constants, "each specialization");
  const KernelSource source{
      language.is_none() ? guess_language(text) : enum_from<Language>(language, "language"), text,
      text_from(options, "the options"), specializations};
  std::vector<Device> members;
  if (!devices.is_none()) {
    members = each_required<Device>(devices, "each device");
    if (members.empty()) {
      throw Error(Errc::value, "devices is empty; pass None for all of the context's");
    }
  }
  const auto make = link ? KernelBundle::build : KernelBundle::compile;
  return make(required<Context>(context, "context"), source, members);
}

void bind_kernel(nb::module_& module) {
  nb::class_<Kernel> kernel(module, "SyclKernel", kernel_docs::kClass);
  def_address(kernel);
#define HETRA_KERNEL_DESCRIPTOR(type, name, c_name, description) \
  kernel.def_prop_ro(#name, [](const Kernel& self) { return self.info().name; }, description);
#include "hetra/kernel_info.def"
  kernel.def("get_function_name", &Kernel::name, kernel_docs::kGetFunctionName)
      .def(
          "get_num_args", [](const Kernel& self) { return self.info().num_args; },
          "The same as `num_args`.")
      .def("__repr__",
           [](const Kernel& self) { return "<hetra.program.SyclKernel " + self.name() + ">"; });
}

void bind_bundle(nb::module_& module) {
  nb::class_<KernelBundle> bundle(module, "SyclKernelBundle", bundle_docs::kClass);
  def_identity(bundle, [](Bundle self) { return &self.impl(); });
  def_address(bundle);
  bundle.def("get_sycl_kernel", &KernelBundle::kernel, "kernel_name"_a, bundle_docs::kGetKernel)
      .def("has_sycl_kernel", &KernelBundle::has_kernel, "kernel_name"_a, bundle_docs::kHasKernel)
      .def_prop_ro(
          "kernel_names",
          [](Bundle self) {
            return std::vector(self.kernel_names().begin(), self.kernel_names().end());
          },
          "Its kernels' names, sorted. An object has none.")
      .def_prop_ro(
          "devices",
          [](Bundle self) { return std::vector(self.devices().begin(), self.devices().end()); },
          "The devices that it has code for, in the context's order.")
      .def_prop_ro(
          "sycl_context", [](Bundle self) { return Context(self.context()); },
          "The context that it was made for.")
      .def_prop_ro(
          "is_executable", [](Bundle self) { return self.state() == BundleState::executable; },
          "Whether it has been linked, so that its kernels can run.")
      .def("__repr__", [](Bundle self) {
        const char* state = self.state() == BundleState::executable ? "executable" : "an object";
        return nb::str("<hetra.program.SyclKernelBundle, {} for {}>")
            .format(state, to_string(self.devices()));
      });
  module.def("make_bundle", make_bundle);
  module.def("link", [](Any objects, Any options) {
    return KernelBundle::link(each_required<KernelBundle>(objects, "each object"),
                              text_from(options, "options"));
  });
}

void bind_specializations(nb::module_& module) {
  nb::class_<Specialization> constant(module, "_Specialization");
  def_address(constant);
  constant
      .def("__init__",
           [](Specialization* self, std::uint32_t id, Any value) {
             new (self) Specialization{id, std::string(Bytes(value, false).text())};
           })
      .def_ro("id", &Specialization::id, "The constant's SpecId in the module.")
      .def_prop_ro(
          "size", [](const Specialization& self) { return self.value.size(); },
          "The number of bytes in its value.")
      .def("__eq__",
           [](const Specialization& self, Any other) {
             const auto* that = instance<Specialization>(other);
             return that != nullptr && *that == self;
           })
      .def("__hash__", [](const Specialization& self) { return self.id; });

  module.def("parse_spirv_specializations", [](Any spirv) {
    std::vector<std::tuple<std::uint32_t, nb::str, std::string_view, nb::any>> constants;
    for (const auto& [id, name, value] : parse_spirv_specializations(Bytes(spirv, false).text())) {
      constants.emplace_back(id, decoded(name), to_string(value.dtype()),
                             nb::borrow<nb::any>(to_python(value)));
    }
    return constants;
  });
}

}  // namespace

void bind_kernels(nb::module_& module) {
  bind_kernel(module);
  bind_bundle(module);
  bind_specializations(module);
}

}  // namespace hetra::python
