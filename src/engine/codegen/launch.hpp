#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/codegen/kernel_files.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/observed.hpp"
#include "runtime/kernels/host_kernels.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::engine::codegen {

/// AMD's driver refuses a launch of 2 ** 32 work-items, so larger work goes in several of these.
inline constexpr std::int64_t kMostItemsAtOnce = std::int64_t{1} << 31;

/// The kernel of this key, whose source `generate` gives if it has yet to be compiled.
template <class Generate>
driver::Kernel& built(const Queue& queue, const runtime::KernelKey& key, const Generate& generate) {
  const Device device = queue.device();
  runtime::KernelCache& kernels =
      device.info().has_aspect_host
          ? runtime::compiling_context(queue.context()).impl().kernels(device.kernel_device())
          : queue.impl().kernels;
  return kernels.get(key, generate, [&] { queue.impl().wait(); });
}

/// Launches the kernel of this key. `list(Parameters&)` lists its parameters. If it has yet to be
/// compiled, `fill(Source&)` gives the `Holes` of `file`, which is in kernels/.
template <class List, class Fill>
void launch(const Queue& queue, const char* file, runtime::KernelKey key, const Variant& variant,
            std::int64_t groups, const List& list, const Fill& fill) {
  const bool is_split = groups * variant.group_size > kMostItemsAtOnce;
  const std::int64_t at_once = is_split ? kMostItemsAtOnce / variant.group_size : groups;
  const auto list_from = [&](Parameters& parameters, std::int64_t first_group) {
    list(parameters);
    parameters.first_group(is_split ? std::optional(first_group) : std::nullopt);
  };
  const auto generate = [&] {
    Source source(queue.device().kernel_device().impl().dialect, variant, is_split);
    Parameters declared(variant.wide, &source);
    list_from(declared, 0);
    return source.finish(declared.complete(kernel_file(file), fill(source)));
  };
  if (Transcription::active != nullptr) Transcription::active->text += generate();
  key.push_back(is_split ? 1 : 0);
  driver::Kernel& kernel = built(queue, key, generate);

  const auto group = static_cast<std::size_t>(variant.group_size);
  for (std::int64_t first = 0; first < groups; first += at_once) {
    Parameters given(variant.wide, nullptr);
    list_from(given, first);
    const driver::Grid grid{
        1, {std::min(at_once, groups - first) * group, 1, 1}, driver::Extents{group, 1, 1}};
    if (variant.on_host) {
      runtime::run_on_host(kernel, grid, given.arguments());
    } else {
      queue.impl().driver().launch(kernel, grid, given.arguments(), nullptr);
    }
  }
}

}  // namespace hetra::engine::codegen
