#include "runtime/kernels/host_kernels.hpp"

#include <algorithm>

#include "base/blocking.hpp"
#include "base/packages.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "runtime/devices/context.hpp"
#include "runtime/devices/registry.hpp"
#include "runtime/devices/visibility.hpp"

namespace hetra {
namespace {

Device host_kernel_device() {
  // One driver serves every language, so that any two objects link.
  Device best = runtime::host_device();
  for (const Device device : runtime::devices_of(Backend::opencl)) {
    const DeviceInfo& info = device.info();
    if (info.has_aspect_cpu && info.languages.size() > best.info().languages.size()) best = device;
  }
  return best;
}

/// Intel's driver takes SPIR-V too, but is for x86 only, and is found only beside Python's
/// packages.
std::string way_to_install() {
  const bool is_x86 = runtime::host_device().info().version == "x86_64";
  if (!is_x86 || package_folders().empty()) return "apt install pocl-opencl-icd";
  return cat("pip install 'hetra[opencl-cpu]'",
             text_setting("OCL_ICD_VENDORS") ? ", with OCL_ICD_VENDORS unset" : "");
}

}  // namespace

Device Device::kernel_device() const {
  return info().has_aspect_host ? host_kernel_device() : *this;
}

bool DeviceInfo::can_compile(Language language) const {
  const DeviceInfo& compiler = has_aspect_host ? host_kernel_device().info() : *this;
  return std::ranges::count(compiler.languages, language) != 0;
}

Context runtime::compiling_context(const Context& context) {
  return context.backend() == Backend::host ? Context::default_for(host_kernel_device()) : context;
}

void runtime::explain_host_lacks(Language language) {
  if (const Device compiler = host_kernel_device(); !compiler.info().has_aspect_host) {
    fail(Errc::compilation, "the host builds kernels with the driver of ", compiler,
         ", which takes no ", language, " code; install one that does: ", way_to_install());
  }
  constexpr const char* kNeed =
      "the host builds kernels with an OpenCL driver for CPUs (opencl:cpu)";
  const std::string selector = text_setting("ONEAPI_DEVICE_SELECTOR").value_or("");
  if (!Visibility(selector).shows(Backend::opencl, DeviceType::cpu, 0)) {
    fail(Errc::compilation, kNeed, ", which ONEAPI_DEVICE_SELECTOR=", selector,
         " hides; unset that");
  }
  fail(Errc::compilation, kNeed, ", and there is none; install one: ", way_to_install());
}

driver::Argument runtime::host_argument(void* address, std::size_t bytes) {
  using Form = driver::Argument::Form;
  if (host_kernel_device().info().has_aspect_usm_system_allocations) {
    return driver::Argument::holding(address, Form::pointer);
  }
  return driver::Argument::holding(address, Form::host_memory, bytes);
}

void runtime::run_on_host(driver::Kernel& kernel, const driver::Grid& grid,
                          std::span<const driver::Argument> arguments) {
  const Device device = host_kernel_device();
  ContextImpl& context = Context::default_for(device).impl();
  const BlockingScope blocking;
  std::unique_ptr<driver::Queue> queue = context.take_queue(device, false);
  try {
    queue->launch(kernel, grid, arguments, nullptr);
  } catch (const Error&) {
    queue->finish();  // The kernel may have started, and its memory is about to be let go.
    throw;
  }
  queue->finish();
  context.keep_queue(device, false, std::move(queue));
}

}  // namespace hetra
