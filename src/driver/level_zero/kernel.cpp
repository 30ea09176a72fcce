#include "driver/level_zero/kernel.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hetra::driver::level_zero {
namespace {

Owned<ze_kernel_handle_t> create_kernel(const Module& module, const char* name) {
  auto description = blank<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  description.pKernelName = name;
  return create<ze_kernel_handle_t>("find a kernel", api().zeKernelCreate, module.handle(),
                                    &description);
}

KernelFacts facts_of(ze_kernel_handle_t kernel, const Device& device) {
  auto preferred = blank<ze_kernel_preferred_group_size_properties_t>(
      ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES);
  const auto properties =
      query(api().zeKernelGetProperties, kernel, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES, &preferred);
  KernelFacts facts;
  KernelInfo& info = facts.info;
  info.max_sub_group_size = properties.maxSubgroupSize;
  info.max_num_sub_groups = properties.maxNumSubgroups;
  info.compile_sub_group_size = properties.requiredSubgroupSize;
  info.compile_num_sub_groups = properties.requiredNumSubGroups;
  info.private_mem_size = properties.privateMemSize;
  info.preferred_work_group_size_multiple = preferred.preferredMultiple;
  // A kernel with narrow sub-groups cannot have the device's largest work-group.
  const std::size_t most = std::size_t{info.max_sub_group_size} * info.max_num_sub_groups;
  const std::size_t limit = device.info.max_work_group_size;
  info.work_group_size = most != 0 ? std::min(most, limit) : limit;
  facts.local_bytes = properties.localMemSize;
  const Extents required{properties.requiredGroupSizeX, properties.requiredGroupSizeY,
                         properties.requiredGroupSizeZ};
  if (volume(required) != 0) facts.required_group = required;
  return facts;
}

std::uint32_t count_groups(std::size_t items, std::size_t group, std::uint32_t most) {
  const std::size_t count = items / group;
  if (count > most) {
    fail(Errc::kernel_submit, "the device runs at most ", most, " work-groups along this ",
         "dimension, not ", count, "; make them larger, or split the work");
  }
  return count;
}

const void* value_of(const Argument& argument) {
  using enum Argument::Form;
  // Level Zero spells a null pointer, like local memory, as no value.
  const bool is_null = argument.form == pointer && argument.address() == nullptr;
  return is_null || argument.form == local ? nullptr : argument.bytes();
}

}  // namespace

Function::Function(std::shared_ptr<const Module> module, const char* name)
    : module_(std::move(module)),
      handle_(create_kernel(*module_, name)),
      facts_(facts_of(handle(), device())) {}

void Function::allow_indirect_access() {
  check(api().zeKernelSetIndirectAccess(handle(), ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                                      ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                                      ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED),
        "prepare a kernel");
}

void Function::launch(ze_command_list_handle_t list, const Grid& grid,
                      std::span<const Argument> arguments, ze_event_handle_t signal) {
  const auto& most = device().limits;
  const Extents group =
      grid.local ? *grid.local
                 : choose_group(grid.global, facts_.info.work_group_size,
                                {most.maxGroupSizeX, most.maxGroupSizeY, most.maxGroupSizeZ});
  const ze_group_count_t counts{count_groups(grid.global[0], group[0], most.maxGroupCountX),
                                count_groups(grid.global[1], group[1], most.maxGroupCountY),
                                count_groups(grid.global[2], group[2], most.maxGroupCountZ)};

  const std::scoped_lock lock(mutex_);
  check(api().zeKernelSetGroupSize(handle(), group[0], group[1], group[2]),
        "set the size of a work-group", Errc::kernel_submit);
  for (std::uint32_t i = 0; i < arguments.size(); ++i) {
    const ze_result_t result =
        api().zeKernelSetArgumentValue(handle(), i, arguments[i].size, value_of(arguments[i]));
    if (result != ZE_RESULT_SUCCESS) {
      report(result, cat("pass argument ", i), Errc::kernel_argument);
    }
  }
  check(api().zeCommandListAppendLaunchKernel(list, handle(), &counts, signal, 0, nullptr),
        "launch a kernel", Errc::kernel_submit);
}

LevelZeroKernel::LevelZeroKernel(std::span<const std::shared_ptr<const Module>> modules,
                                 const char* name) {
  for (const auto& module : modules) functions_.push_back(std::make_shared<Function>(module, name));
}

const std::shared_ptr<Function>& LevelZeroKernel::on(const Device& device) const {
  return *std::ranges::find_if(
      functions_, [&](const auto& function) { return &function->device() == &device; });
}

}  // namespace hetra::driver::level_zero
