#include "runtime/kernels/kernel_cache.hpp"

#include "base/text.hpp"
#include "runtime/kernels/disk_cache.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra::runtime {

std::unique_ptr<driver::Kernel> KernelCache::build(const std::string& source) {
  const Span span(Activity::compilation, Device(device_), {});
  device_.platform.check_process();
  DiskCache& disk = DiskCache::for_this_user();
  const std::string key = cat(context_.compiler_identity(device_), '\n', source);
  if (const auto saved = disk.get(key)) {
    try {
      return context_.load(device_, *saved, kKernelName);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): compiling replaces the entry.
    }
  }
  const std::string binary = context_.compile(device_, source);
  auto kernel = context_.load(device_, binary, kKernelName);
  disk.put(key, binary);
  return kernel;
}

}  // namespace hetra::runtime
