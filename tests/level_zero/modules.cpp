// Modules, as OpenCL programs.

#include "modules.hpp"

#include <cstring>
#include <limits>

namespace ze_test {
namespace {

struct Log : Object {
  std::string text;
};

struct Input {
  std::size_t size;
  const std::uint8_t* code;
  const char* flags;
  const ze_module_constants_t* constants;
};

std::string log_of(cl_program program) {
  std::string text(1 << 16, '\0');
  clGetProgramBuildInfo(program, state().cpu, CL_PROGRAM_BUILD_LOG, text.size(), text.data(),
                        nullptr);
  return text.c_str();
}

void give_log(std::string text, ze_module_build_log_handle_t* handle) {
  if (handle != nullptr) make<Log>(nullptr, handle).text = std::move(text);
}

std::vector<Input> inputs_of(const ze_module_desc_t& module) {
  const auto* program = static_cast<const ze_module_program_exp_desc_t*>(module.pNext);
  if (program == nullptr) {
    return {{module.inputSize, module.pInputModule, module.pBuildFlags, module.pConstants}};
  }
  require(is_at_least(3), "an extension is one that the driver lists");
  require_type(program, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
  std::vector<Input> inputs;
  inputs.reserve(program->count);
  for (std::uint32_t i = 0; i < program->count; ++i) {
    inputs.push_back({program->inputSizes[i], program->pInputModules[i],
                      program->pBuildFlags != nullptr ? program->pBuildFlags[i] : nullptr,
                      program->pConstants != nullptr ? program->pConstants[i] : nullptr});
  }
  return inputs;
}

/// Adds an object to `objects`, and tells whether it compiled.
bool compile(const Input& input, const Device& device, std::vector<cl_program>& objects) {
  const auto has_flag = [&](const char* flag) {
    return input.flags != nullptr && std::strstr(input.flags, flag) != nullptr;
  };
  require(device.memory / 2 <= std::numeric_limits<std::uint32_t>::max() ||
              has_flag("-ze-opt-greater-than-4GB-buffer-required"),
          "code that may be given more than 4 GB is built for that");
  cl_program program = clCreateProgramWithIL(state().opencl, input.code, input.size, nullptr);
  if (program == nullptr) return false;
  objects.push_back(program);
  for (std::uint32_t i = 0; input.constants != nullptr && i < input.constants->numConstants; ++i) {
    // Level Zero gives no size, and OpenCL takes only the right one.
    std::size_t size = 8;
    while (clSetProgramSpecializationConstant(program, input.constants->pConstantIds[i], size,
                                              input.constants->pConstantValues[i]) != CL_SUCCESS) {
      size /= 2;
      require(size != 0, "a constant is one that the module has");
    }
  }
  const char* options = has_flag("-ze-fp32-correctly-rounded-divide-sqrt")
                            ? "-cl-fp32-correctly-rounded-divide-sqrt"
                            : "";
  return clCompileProgram(program, 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr) ==
         CL_SUCCESS;
}

ze_result_t build(const ze_module_desc_t& description, Module& module, std::string& log) {
  std::vector<cl_program> objects;
  bool compiled = true;
  for (const Input& input : inputs_of(description)) {
    compiled = compiled && compile(input, *module.device, objects);
  }
  if (compiled) {
    cl_int linked = CL_SUCCESS;
    module.program = clLinkProgram(state().opencl, 0, nullptr, "", objects.size(), objects.data(),
                                   nullptr, nullptr, &linked);
    if (linked != CL_SUCCESS) module.imports = log_of(module.program);
  } else if (!objects.empty()) {
    log = log_of(objects.back());
  }
  for (cl_program program : objects) clReleaseProgram(program);
  return compiled ? kSuccess : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
}

/// A native binary is a device's number, and then OpenCL's.
std::string binary_of(const Module& module) {
  std::size_t size = 0;
  clGetProgramInfo(module.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(sizeof(Device::id) + size, '\0');
  std::memcpy(binary.data(), &module.device->id, sizeof(Device::id));
  char* rest = binary.data() + sizeof(Device::id);
  clGetProgramInfo(module.program, CL_PROGRAM_BINARIES, sizeof rest, static_cast<void*>(&rest),
                   nullptr);
  return binary;
}

ze_result_t load(const ze_module_desc_t& description, Module& module) {
  require(description.pConstants == nullptr, "only SPIR-V has constants");
  require(description.inputSize > sizeof(Device::id) &&
              std::memcmp(description.pInputModule, &module.device->id, sizeof(Device::id)) == 0,
          "a native binary is loaded on the kind of device that it was built for");
  const std::size_t size = description.inputSize - sizeof(Device::id);
  const std::uint8_t* code = description.pInputModule + sizeof(Device::id);
  module.program =
      clCreateProgramWithBinary(state().opencl, 1, &state().cpu, &size, &code, nullptr, nullptr);
  return clBuildProgram(module.program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS
             ? kSuccess
             : ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
}

ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_module_desc_t* description, ze_module_handle_t* handle,
                          ze_module_build_log_handle_t* log_handle) {
  const auto lock = enter();
  require_type(description, ZE_STRUCTURE_TYPE_MODULE_DESC);
  auto& module = make<Module>(&object<Context>(context), handle);
  module.device = &device_of(device);
  std::string log;
  const ze_result_t result = description->format == ZE_MODULE_FORMAT_NATIVE
                                 ? load(*description, module)
                                 : build(*description, module, log);
  if (result != kSuccess) destroy(module);
  give_log(log, log_handle);
  return result;
}

/// Answers a call that asks for the size of some bytes, or for the bytes.
ze_result_t give(std::string_view bytes, std::size_t* size, void* target) {
  if (target != nullptr) {
    require(*size >= bytes.size(), "a buffer has the size that the driver named");
    bytes.copy(static_cast<char*>(target), bytes.size());
  }
  *size = bytes.size();
  return kSuccess;
}

}  // namespace

extern "C" {

ZE_DLLEXPORT ze_result_t zeGetModuleProcAddrTable(ze_api_version_t, ze_module_dditable_t* table) {
  table->pfnCreate = create_module;
  table->pfnDestroy = [](auto module) {
    const auto lock = enter();
    return destroy(object<Module>(module));
  };
  table->pfnGetProperties = [](auto module, ze_module_properties_t* out) {
    const auto lock = enter();
    require_type(out, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
    out->flags = object<Module>(module).imports ? ZE_MODULE_PROPERTY_FLAG_IMPORTS : 0;
    return kSuccess;
  };
  table->pfnDynamicLink = [](auto count, auto* modules, auto* log) {
    const auto lock = enter();
    if (count != 1) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    const auto& imports = object<Module>(modules[0]).imports;
    give_log(imports.value_or(""), log);
    return imports ? ZE_RESULT_ERROR_MODULE_LINK_FAILURE : kSuccess;
  };
  table->pfnGetNativeBinary = [](auto module, auto* size, auto* target) {
    const auto lock = enter();
    return give(binary_of(object<Module>(module)), size, target);
  };
  return kSuccess;
}

ZE_DLLEXPORT ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t,
                                                          ze_module_build_log_dditable_t* table) {
  table->pfnGetString = [](auto log, auto* size, auto* target) {
    const auto lock = enter();
    return give(object<Log>(log).text + '\0', size, target);
  };
  table->pfnDestroy = [](auto log) {
    const auto lock = enter();
    return destroy(object<Log>(log));
  };
  return kSuccess;
}

}  // extern "C"

}  // namespace ze_test
