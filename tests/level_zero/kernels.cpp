// Kernels and their launches.

#include <cstring>

#include "modules.hpp"

namespace ze_test {
namespace {

constexpr std::uint32_t kSubGroup = 16;
/// Less than the device's.
constexpr std::uint32_t kMaxKernelGroup = kMaxGroup / 2;

struct Kernel : Object {
  ~Kernel() override { clReleaseKernel(kernel); }

  cl_kernel kernel = nullptr;
  std::vector<Launch::Argument> arguments;
  Extents required{};
  cl_ulong local_bytes = 0;
  std::optional<Extents> group;
};

/// Guards the arguments of every cl_kernel.
std::mutex opencl_arguments;

/// OpenCL describes no parameter of SPIR-V's, but each kind takes a null of other sizes.
Launch::Space space_of(cl_kernel kernel, cl_uint index) {
  using enum Launch::Space;
  const auto takes_null = [&](std::size_t size) {
    return clSetKernelArg(kernel, index, size, nullptr) == CL_SUCCESS;
  };
  return takes_null(3) ? local : takes_null(sizeof(cl_mem)) ? global : value;
}

ze_result_t create_kernel(ze_module_handle_t module_handle, const ze_kernel_desc_t* description,
                          ze_kernel_handle_t* handle) {
  const auto lock = enter();
  require_type(description, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  auto& module = object<Module>(module_handle);
  require(!module.imports, "a kernel is of a module that has no symbol missing");
  cl_kernel found = clCreateKernel(module.program, description->pKernelName, nullptr);
  if (found == nullptr) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;

  auto& kernel = make<Kernel>(&module, handle);
  kernel.kernel = found;
  clGetKernelWorkGroupInfo(found, state().cpu, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                           sizeof kernel.required, &kernel.required, nullptr);
  clGetKernelWorkGroupInfo(found, state().cpu, CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel.local_bytes,
                           &kernel.local_bytes, nullptr);
  cl_uint count = 0;
  clGetKernelInfo(found, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  for (cl_uint i = 0; i < count; ++i) kernel.arguments.push_back({space_of(found, i)});
  return kSuccess;
}

ze_result_t get_properties(ze_kernel_handle_t handle, ze_kernel_properties_t* out) {
  const auto lock = enter();
  require_type(out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  const auto& kernel = object<Kernel>(handle);
  out->numKernelArgs = kernel.arguments.size();
  out->requiredGroupSizeX = kernel.required[0];
  out->requiredGroupSizeY = kernel.required[1];
  out->requiredGroupSizeZ = kernel.required[2];
  out->maxSubgroupSize = kSubGroup;
  out->maxNumSubgroups = kMaxKernelGroup / kSubGroup;
  out->localMemSize = kernel.local_bytes;
  if (auto* preferred = static_cast<ze_kernel_preferred_group_size_properties_t*>(out->pNext)) {
    require_type(preferred, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES);
    preferred->preferredMultiple = 2 * kSubGroup;
  }
  return kSuccess;
}

ze_result_t set_group(ze_kernel_handle_t handle, std::uint32_t x, std::uint32_t y,
                      std::uint32_t z) {
  const auto lock = enter();
  auto& kernel = object<Kernel>(handle);
  const Extents group{x, y, z};
  require(x * y * z != 0 && x * y * z <= kMaxKernelGroup && z <= kMaxGroup / 8,
          "a group is within the kernel's and the device's limits");
  require(kernel.required == Extents{} || kernel.required == group,
          "a group has the size that its kernel demands");
  kernel.group = group;
  return kSuccess;
}

ze_result_t set_argument(ze_kernel_handle_t handle, std::uint32_t index, std::size_t size,
                         const void* value) {
  const auto lock = enter();
  auto& kernel = object<Kernel>(handle);
  require(index < kernel.arguments.size(), "an argument's index is a parameter's");
  Launch::Argument& argument = kernel.arguments[index];
  argument = {argument.space, true, size};
  if (argument.space == Launch::Space::local) {
    require(value == nullptr && size != 0, "local memory has a size and no value");
  } else if (argument.space == Launch::Space::value) {
    require(value != nullptr, "a number or a struct has a value");
    const auto* bytes = static_cast<const std::byte*>(value);
    argument.value.assign(bytes, bytes + size);
  } else {
    require(size == sizeof(void*), "a pointer has a pointer's size");
    if (value != nullptr) std::memcpy(static_cast<void*>(&argument.pointer), value, size);
    require(value == nullptr || argument.pointer != nullptr, "a null pointer is given as no value");
  }
  return kSuccess;
}

}  // namespace

Launch::Launch(const Use& use, ze_kernel_handle_t handle, const ze_group_count_t& groups) {
  auto& kernel = object<Kernel>(handle);
  use.note(kernel);
  require(static_cast<Module*>(kernel.parent)->device->serves(use.device),
          "a kernel runs on the device that its module was built for");
  require(kernel.group.has_value(), "a kernel has a group size");
  require(groups.groupCountY <= kMaxGroupCount.groupCountY &&
              groups.groupCountZ <= kMaxGroupCount.groupCountZ,
          "the number of groups is within the device's limits");
  kernel_ = kernel.kernel;
  arguments_ = kernel.arguments;
  std::size_t local_bytes = kernel.local_bytes;
  for (Argument& argument : arguments_) {
    require(argument.is_set, "each argument is set");
    if (argument.pointer != nullptr) argument.pointer = use.usm(argument.pointer, 0);
    if (argument.space == Launch::Space::local) local_bytes += argument.size;
  }
  require(local_bytes <= kLocalMemory, "local memory is within the device's limit");
  local_ = kernel.group.value_or(Extents{});
  global_ = {groups.groupCountX * local_[0], groups.groupCountY * local_[1],
             groups.groupCountZ * local_[2]};
}

void Launch::operator()() const {
  const auto check = [](cl_int result) {
    require(result == CL_SUCCESS, "a launch is one that OpenCL takes too");
  };
  const std::scoped_lock lock(opencl_arguments);
  static cl_command_queue queue =
      clCreateCommandQueueWithProperties(state().opencl, state().cpu, nullptr, nullptr);
  for (cl_uint i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    check(argument.space == Launch::Space::local
              ? clSetKernelArg(kernel_, i, argument.size, nullptr)
          : argument.space == Launch::Space::value
              ? clSetKernelArg(kernel_, i, argument.size, argument.value.data())
              : clSetKernelArgSVMPointer(kernel_, i, argument.pointer));
  }
  check(clEnqueueNDRangeKernel(queue, kernel_, 3, nullptr, global_.data(), local_.data(), 0,
                               nullptr, nullptr));
  check(clFinish(queue));
}

extern "C" ZE_DLLEXPORT ze_result_t zeGetKernelProcAddrTable(ze_api_version_t,
                                                             ze_kernel_dditable_t* table) {
  table->pfnCreate = create_kernel;
  table->pfnGetProperties = get_properties;
  table->pfnSetGroupSize = set_group;
  table->pfnSetArgumentValue = set_argument;
  table->pfnSetIndirectAccess = [](auto kernel, auto) {
    const auto lock = enter();
    object<Kernel>(kernel);
    return kSuccess;
  };
  table->pfnDestroy = [](auto kernel) {
    const auto lock = enter();
    return destroy(object<Kernel>(kernel));
  };
  return kSuccess;
}

}  // namespace ze_test
