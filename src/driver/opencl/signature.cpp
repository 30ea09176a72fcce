// What a driver tells of a kernel.

#include "driver/opencl/signature.hpp"

#include <algorithm>
#include <bit>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/opencl/device.hpp"

namespace hetra::driver::opencl {
namespace {

using ArgumentKind = ArgumentKind;

struct BuiltinType {
  std::string_view name;
  ArgumentKind kind;
  std::size_t size;
};

constexpr auto kTypes = std::to_array<BuiltinType>({
    {"char", ArgumentKind::integer, 1},
    {"short", ArgumentKind::integer, 2},
    {"int", ArgumentKind::integer, 4},
    {"long", ArgumentKind::integer, 8},
    {"half", ArgumentKind::real, 2},
    {"float", ArgumentKind::real, 4},
    {"double", ArgumentKind::real, 8},
});

/// A parameter of a type such as "uint" or "float4". Of any other, only that it is a value is
/// known.
Parameter value_parameter(std::string_view type) {
  if (type.starts_with('u')) type.remove_prefix(1);
  for (const auto& [name, kind, size] : kTypes) {
    if (!type.starts_with(name)) continue;
    if (type == name) return {kind, size};
    const auto lanes =
        static_cast<std::size_t>(parse_integer(type.substr(name.size())).value_or(0));
    if (lanes == 3 || (std::has_single_bit(lanes) && lanes >= 2 && lanes <= 16)) {
      return {ArgumentKind::bytes, size * std::bit_ceil(lanes)};
    }
  }
  return {ArgumentKind::bytes};
}

/// For a program built without argument information. Only a pointer can be set to null, and only
/// local memory to a null of any size.
ArgumentKind probe_kind(cl_kernel kernel, cl_uint index) {
  const auto takes_null = [&](std::size_t size) {
    return api().clSetKernelArg(kernel, index, size, nullptr) == CL_SUCCESS;
  };
  if (takes_null(1) && takes_null(3)) return ArgumentKind::local;
  return takes_null(sizeof(cl_mem)) ? ArgumentKind::pointer : ArgumentKind::bytes;
}

Parameter parameter_of(cl_kernel kernel, cl_uint index) {
  const auto text = [&](cl_kernel_arg_info name) {
    return query<std::string>(api().clGetKernelArgInfo, kernel, index, name);
  };
  const std::string type = text(CL_KERNEL_ARG_TYPE_NAME);
  Parameter parameter;
  switch (
      query<cl_uint>(api().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
      parameter.kind = ArgumentKind::pointer;
      break;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
      parameter.kind = ArgumentKind::local;
      break;
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
      parameter = value_parameter(type);
      break;
    default:
      return {probe_kind(kernel, index)};
  }
  parameter.is_opaque =
      !type.ends_with('*') && (parameter.kind == ArgumentKind::pointer || type == "sampler_t");
  parameter.declaration = trim(cat(type, " ", text(CL_KERNEL_ARG_NAME)));
  return parameter;
}

template <class T>
T group_fact(cl_kernel kernel, const Device& device, cl_kernel_work_group_info name) {
  return query<T>(api().clGetKernelWorkGroupInfo, kernel, id_of(device), name);
}

void describe_sub_groups(cl_kernel kernel, const Device& device, KernelInfo& info) {
  constexpr cl_kernel_sub_group_info kCompileSubGroupSize = 0x410A;  // Intel's.
  const auto fact = [&](cl_kernel_sub_group_info name, const std::size_t* group = nullptr) {
    return query<std::size_t>(api().clGetKernelSubGroupInfo, kernel, id_of(device), name,
                              group != nullptr ? sizeof *group : 0, group);
  };
  info.max_num_sub_groups = fact(CL_KERNEL_MAX_NUM_SUB_GROUPS);
  info.max_sub_group_size = fact(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &info.work_group_size);
  info.compile_num_sub_groups = fact(CL_KERNEL_COMPILE_NUM_SUB_GROUPS);
  if (!device.info.sub_group_sizes.empty()) {
    info.compile_sub_group_size = fact(kCompileSubGroupSize);
  }
}

}  // namespace

Signature signature_of(cl_kernel kernel) {
  Signature signature;
  const auto count = query<cl_uint>(api().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) signature.parameters.push_back(parameter_of(kernel, i));
  return signature;
}

KernelFacts facts_of(cl_kernel kernel, const Device& device) {
  KernelFacts facts;
  facts.info.work_group_size = group_fact<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  facts.info.preferred_work_group_size_multiple =
      group_fact<std::size_t>(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  facts.info.private_mem_size = group_fact<cl_ulong>(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE);
  facts.local_bytes = group_fact<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
  const auto required = group_fact<Extents>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (volume(required) != 0) facts.required_group = required;
  if (device.info.max_num_sub_groups != 0) describe_sub_groups(kernel, device, facts.info);
  return facts;
}

}  // namespace hetra::driver::opencl
