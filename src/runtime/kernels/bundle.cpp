#include "runtime/kernels/bundle.hpp"

#include <algorithm>

#include "base/blocking.hpp"
#include "base/text.hpp"
#include "runtime/devices/context.hpp"
#include "runtime/kernels/host_kernels.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra {
namespace {

/// Those that the driver builds for. The parts of the host have one between them.
std::vector<driver::Device*> impls_of(std::span<const Device> devices) {
  std::vector<driver::Device*> impls;
  impls.reserve(devices.size());
  for (const Device device : devices) impls.push_back(&device.kernel_device().impl());
  impls.erase(std::ranges::unique(impls).begin(), impls.end());
  return impls;
}

driver::Context& compiler_of(const Context& context) {
  // Where that is another context, it is a default one, which lives for ever.
  return runtime::compiling_context(context).impl().driver();
}

/// The context's devices that are in `wanted`, or all if that is empty.
std::vector<Device> members(const Context& context, std::span<const Device> wanted) {
  for (const Device device : wanted) {
    if (std::ranges::count(context.devices(), device) == 0) {
      fail(Errc::value, device, " is not in the context, which has ", context.devices());
    }
  }
  std::vector devices(context.devices().begin(), context.devices().end());
  if (!wanted.empty()) {
    std::erase_if(devices, [&](Device device) { return std::ranges::count(wanted, device) == 0; });
  }
  return devices;
}

void check_language(Device device, Language language) {
  if (device.info().can_compile(language)) return;
  if (language == Language::sycl) {
    fail(Errc::compilation,
         "hetra is not a SYCL compiler; pass the SPIR-V that one gives, or OpenCL C");
  }
  if (device.info().has_aspect_host &&
      (language == Language::opencl || language == Language::spirv)) {
    runtime::explain_host_lacks(language);
  }
  std::vector<std::string> known;
  for (const Language other : device.kernel_device().info().languages) {
    known.emplace_back(to_string(other));
  }
  fail(Errc::compilation, device, " cannot build ", language, " code; it builds ",
       known.empty() ? "none" : join(known, ", "));
}

/// A compiler would take a null character for the end of the text.
void check_text(std::string_view text, const char* what) {
  if (trim(text).find('\0') != std::string_view::npos) {
    fail(Errc::compilation, what, " must be UTF-8 text, but a null character is in it");
  }
}

/// Drivers take a wrong size quietly, and may crash on a damaged module.
void check_spirv(const KernelSource& source) {
  std::vector<SpecializationInfo> declared;
  try {
    declared = parse_spirv_specializations(source.code);
  } catch (const Error& error) {
    fail(Errc::compilation, error.what());
  }
  for (const auto& [id, value] : source.specializations) {
    const auto constant = std::ranges::find(declared, id, &SpecializationInfo::id);
    if (constant == declared.end()) {
      fail(Errc::compilation, "the module has no specialization constant ", id,
           "; parse_spirv_specializations lists those it has");
    }
    if (const DType type = constant->default_value.dtype(); std::ssize(value) != size_of(type)) {
      fail(Errc::compilation, "specialization constant ", id, " is a ", type, " of ", size_of(type),
           " bytes, but ", value.size(), " were given");
    }
  }
}

KernelBundle wrap(const Context& context, std::vector<Device> devices,
                  std::unique_ptr<driver::Program> program) {
  std::vector<std::string> names;
  if (program->state == BundleState::executable) names = program->kernel_names();
  std::ranges::sort(names);
  return KernelBundle(std::make_shared<runtime::BundleImpl>(
      runtime::BundleImpl{context, std::move(devices), std::move(program), std::move(names)}));
}

KernelBundle make(const Context& context, KernelSource source, std::span<const Device> wanted,
                  BundleState state) {
  const std::vector<Device> devices = members(context, wanted);
  for (const Device device : devices) check_language(device, source.language);
  check_text(source.options, "the options");
  std::string text;
  if (source.language == Language::spirv) {
    check_spirv(source);
  } else {
    text = plain_text(source.code);
    source.code = text;
    check_text(source.code, "the source");
    if (trim(source.code).empty()) fail(Errc::compilation, "the source is empty");
    if (!source.specializations.empty()) {
      fail(Errc::value, "only SPIR-V has specialization constants; define macros with -D instead");
    }
  }
  const BlockingScope blocking;
  const runtime::Span span(Activity::compilation, devices[0], "kernel bundle");
  return wrap(context, devices, compiler_of(context).build(source, impls_of(devices), state));
}

void check_linkable(const KernelBundle& first, const KernelBundle& object, std::size_t index) {
  if (object.state() != BundleState::object) {
    fail(Errc::value, "bundle ", index,
         " is already executable; link objects, which compiling gives");
  }
  if (object.context() != first.context()) {
    fail(Errc::value, "object ", index, " is of another context than object 0; compile all in one");
  }
  if (!std::ranges::equal(object.devices(), first.devices())) {
    fail(Errc::value, "object ", index, " is for the devices ", object.devices(),
         " but object 0 for ", first.devices(), "; compile all for the same devices");
  }
}

}  // namespace

Language guess_language(std::string_view code) {
  if (code.starts_with("\x03\x02\x23\x07")) return Language::spirv;
  const std::string text = plain_text(code);
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(".version")) return Language::ptx;
    const std::string_view statement = line.substr(0, line.find("//"));
    for (const char* word : {"__global__", "__device__"}) {
      if (statement.find(word) != std::string_view::npos) return Language::cuda;
    }
  }
  return Language::opencl;
}

KernelBundle KernelBundle::build(const Context& context, const KernelSource& source,
                                 std::span<const Device> devices) {
  return make(context, source, devices, BundleState::executable);
}

KernelBundle KernelBundle::compile(const Context& context, const KernelSource& source,
                                   std::span<const Device> devices) {
  return make(context, source, devices, BundleState::object);
}

KernelBundle KernelBundle::link(std::span<const KernelBundle> objects, std::string_view options) {
  if (objects.empty()) fail(Errc::value, "there is nothing to link; pass at least one object");
  check_text(options, "the options");
  std::vector<driver::Program*> programs;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    check_linkable(objects[0], objects[i], i);
    driver::Program* program = objects[i].impl_->program.get();
    if (std::ranges::count(programs, program) == 0) programs.push_back(program);
  }
  const runtime::BundleImpl& first = *objects[0].impl_;
  const BlockingScope blocking;
  const runtime::Span span(Activity::compilation, first.devices[0], "link");
  return wrap(first.context, first.devices,
              compiler_of(first.context).link(programs, impls_of(first.devices), options));
}

KernelBundle KernelBundle::from_native(const Context& context, NativeHandle handle,
                                       std::span<const Device> named) {
  auto adopted = compiler_of(context).adopt_program(handle);
  if (adopted.is_vague && named.empty()) {
    fail(Errc::value,
         "the driver does not tell which devices this program was built for; name them");
  }
  const std::vector<Device> covered =
      runtime::compiling_context(context).impl().members_among(adopted.devices);
  std::vector<Device> devices = members(context, named);
  std::erase_if(devices, [&](Device device) {
    return std::ranges::count(covered, device.kernel_device()) == 0;
  });
  if (devices.empty()) {
    fail(Errc::value, "the native program has code for none of ", members(context, named),
         "; compile or build it first");
  }
  return wrap(context, devices, std::move(adopted.object));
}

const Context& KernelBundle::context() const { return impl_->context; }
std::span<const Device> KernelBundle::devices() const { return impl_->devices; }
BundleState KernelBundle::state() const { return impl_->program->state; }
std::span<const std::string> KernelBundle::kernel_names() const { return impl_->kernel_names; }
NativeHandle KernelBundle::native() const { return impl_->program->native(); }

bool KernelBundle::has_kernel(std::string_view name) const {
  return std::ranges::binary_search(impl_->kernel_names, name, std::less<>());
}

Kernel KernelBundle::kernel(std::string_view name) const {
  if (state() != BundleState::executable) {
    fail(Errc::value, "an object bundle has no kernels yet; link it first");
  }
  if (!has_kernel(name)) {
    fail(Errc::value, "the bundle has no kernel '", name, "'; it has ",
         impl_->kernel_names.empty() ? "none" : join(impl_->kernel_names, ", "));
  }
  const BlockingScope blocking;
  runtime::KernelImpl made{*this, std::string(name), impl_->program->find(std::string(name)), {}};
  for (const driver::Parameter& parameter : made.entry.signature.parameters) {
    if (parameter.is_opaque) {
      fail(Errc::value, "kernel '", name, "' takes an image, a sampler or a pipe, but hetra has ",
           "none of those; use a pointer");
    }
  }
  for (const Device device : devices()) {
    made.facts.push_back(
        impl_->program->describe(*made.entry.kernel, device.kernel_device().impl()));
    made.facts.back().info.num_args = made.entry.signature.parameters.size();
  }
  return Kernel(std::make_shared<runtime::KernelImpl>(std::move(made)));
}

const driver::KernelFacts& runtime::KernelImpl::facts_on(Device device, Errc failure) const {
  const auto devices = bundle.devices();
  const auto member = std::ranges::find(devices, device);
  if (member == devices.end()) {
    fail(failure, "kernel '", name, "' was built for ", devices, " but not for ", device,
         "; build its bundle for that device too");
  }
  return facts[member - devices.begin()];
}

const std::string& Kernel::name() const { return impl_->name; }
const KernelInfo& Kernel::info() const { return impl_->facts.front().info; }
const KernelInfo& Kernel::info(Device device) const {
  return impl_->facts_on(device, Errc::value).info;
}
NativeHandle Kernel::native() const { return impl_->entry.kernel->native(); }

}  // namespace hetra
