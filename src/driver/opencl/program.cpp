#include "driver/opencl/program.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "driver/opencl/device.hpp"
#include "driver/opencl/signature.hpp"
#include "driver/spirv.hpp"

namespace hetra::driver::opencl {
namespace {

using Signatures = decltype(SpirvModule::signatures);

/// Throws with the first log that a device has.
void check_built(cl_int result, const char* action, cl_program program,
                 std::span<const cl_device_id> devices, Errc code = Errc::compilation) {
  if (result == CL_SUCCESS) return;
  std::string log;
  for (cl_device_id device : devices) {
    if (program == nullptr || !log.empty()) break;
    log = query<std::string>(api().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  }
  report(result, action, code, log);
}

Owned<cl_program> from_text(cl_context context, std::string_view source) {
  const std::string terminated(source);
  const char* text = terminated.c_str();
  return create("read a kernel", api().clCreateProgramWithSource, context, 1, &text, nullptr);
}

Owned<cl_program> from_spirv(cl_context context, const KernelSource& source) {
  const std::string aligned(source.code);
  cl_int result = CL_SUCCESS;
  Owned<cl_program> program(
      api().clCreateProgramWithIL(context, aligned.data(), aligned.size(), &result));
  if (result != CL_SUCCESS) report(result, "read the SPIR-V", Errc::compilation);
  for (const auto& [id, value] : source.specializations) {
    if (api().clSetProgramSpecializationConstant == nullptr) {
      fail(Errc::compilation, api().path, " is too old for specialization constants; update it");
    }
    result =
        api().clSetProgramSpecializationConstant(program.get(), id, value.size(), value.data());
    if (result != CL_SUCCESS) report(result, cat("set constant ", id), Errc::compilation);
  }
  return program;
}

void build_generated(cl_program program, const Device& device) {
  cl_device_id id = id_of(device);
  check_built(api().clBuildProgram(program, 1, &id, generated_options(device), nullptr, nullptr),
              "compile a kernel", program, {&id, 1}, Errc::driver);
}

/// The binary of a program that was built for one of its devices.
std::string binary_of(cl_program program) {
  const auto sizes =
      query_list<std::size_t>(api().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  if (sizes.empty()) report(CL_INVALID_PROGRAM, "save a kernel");
  std::vector<std::string> binaries(sizes.size());
  std::vector<char*> targets(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    targets[i] = binaries[i].data();
  }
  check(api().clGetProgramInfo(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char*),
                               static_cast<void*>(targets.data()), nullptr),
        "save a kernel");
  return binaries[std::ranges::max_element(sizes) - sizes.begin()];
}

class OpenClProgram final : public Program {
 public:
  OpenClProgram(Owned<cl_program> program, BundleState state, Signatures declared = {})
      : Program(state), declared(std::move(declared)), program_(std::move(program)) {}

  std::vector<std::string> kernel_names() override {
    const auto text =
        query<std::string>(api().clGetProgramInfo, program_.get(), CL_PROGRAM_KERNEL_NAMES);
    const auto names = split(text, ';');
    return {names.begin(), names.end()};
  }

  Entry find(const std::string& name) override {
    auto kernel = std::make_unique<OpenClKernel>(program_.get(), name.c_str());
    const auto known = declared.find(name);
    if (known != declared.end()) return {std::move(kernel), known->second};
    // Probing sets arguments, and local ones would then count as the kernel's own local memory.
    const OpenClKernel probed(program_.get(), name.c_str());
    return {std::move(kernel), signature_of(static_cast<cl_kernel>(probed.native()))};
  }

  KernelFacts describe(Kernel& kernel, Device& device) override {
    auto* handle = static_cast<cl_kernel>(kernel.native());
    const std::scoped_lock lock(static_cast<OpenClKernel&>(kernel).mutex);
    allow_indirect_access(handle, id_of(device));
    return facts_of(handle, device);
  }

  NativeHandle native() const override { return program_.get(); }

  /// Those of its kernels that came as SPIR-V.
  const Signatures declared;

 private:
  Owned<cl_program> program_;
};

}  // namespace

const char* generated_options(const Device& device) {
  // Some drivers print warnings to the process's own stderr.
  return std::ranges::count(device.info.single_fp_config,
                            FpConfig::correctly_rounded_divide_sqrt) != 0
             ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
             : "-w";
}

std::string compile_generated(cl_context context, Device& device, const std::string& source) {
  const auto program = from_text(context, source);
  build_generated(program.get(), device);
  return binary_of(program.get());
}

std::unique_ptr<Kernel> load_generated(cl_context context, Device& device,
                                       const std::string& binary, const char* name) {
  cl_device_id id = id_of(device);
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const auto program = create("load a kernel", api().clCreateProgramWithBinary, context, 1, &id,
                              &size, &bytes, nullptr);
  build_generated(program.get(), device);
  return std::make_unique<OpenClKernel>(program.get(), name);
}

std::unique_ptr<Program> build_program(cl_context context, const KernelSource& source,
                                       std::span<const cl_device_id> devices, BundleState state) {
  const bool is_spirv = source.language == Language::spirv;
  Signatures declared = is_spirv ? SpirvModule(source.code).signatures : Signatures();
  auto program = is_spirv ? from_spirv(context, source) : from_text(context, source.code);
  const std::string options = cat(is_spirv ? "" : "-cl-kernel-arg-info ", source.options);
  const cl_int result =
      state == BundleState::executable
          ? api().clBuildProgram(program.get(), devices.size(), devices.data(), options.c_str(),
                                 nullptr, nullptr)
          : api().clCompileProgram(program.get(), devices.size(), devices.data(), options.c_str(),
                                   0, nullptr, nullptr, nullptr, nullptr);
  check_built(result, "compile the program", program.get(), devices);
  return std::make_unique<OpenClProgram>(std::move(program), state, std::move(declared));
}

std::unique_ptr<Program> link_programs(cl_context context, std::span<Program* const> objects,
                                       std::span<const cl_device_id> devices,
                                       std::string_view options) {
  std::vector<cl_program> handles;
  Signatures declared;
  for (const Program* object : objects) {
    handles.push_back(static_cast<cl_program>(object->native()));
    declared.merge(Signatures(static_cast<const OpenClProgram*>(object)->declared));
  }
  cl_int result = CL_SUCCESS;
  Owned<cl_program> program(api().clLinkProgram(context, devices.size(), devices.data(),
                                                std::string(options).c_str(), handles.size(),
                                                handles.data(), nullptr, nullptr, &result));
  check_built(result, "link the objects", program.get(), devices);
  return std::make_unique<OpenClProgram>(std::move(program), BundleState::executable,
                                         std::move(declared));
}

Adopted<Program> wrap_program(Owned<cl_program> program) {
  Adopted<Program> adopted;
  BundleState state = BundleState::executable;
  for (cl_device_id id :
       query_list<cl_device_id>(api().clGetProgramInfo, program.get(), CL_PROGRAM_DEVICES)) {
    const auto fact = [&](cl_program_build_info name) {
      return query<cl_int>(api().clGetProgramBuildInfo, program.get(), id, name);
    };
    const cl_int type = fact(CL_PROGRAM_BINARY_TYPE);
    if (type == CL_PROGRAM_BINARY_TYPE_NONE) continue;
    if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
      state = BundleState::object;
    } else if (fact(CL_PROGRAM_BUILD_STATUS) != CL_BUILD_SUCCESS) {
      continue;
    }
    adopted.devices.push_back(id);
  }
  // PoCL gives one answer for all devices, but has a binary only for those that it built for.
  std::size_t bytes = 0;
  api().clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, 0, nullptr, &bytes);
  adopted.is_vague = bytes / sizeof(std::size_t) < adopted.devices.size();
  adopted.object = std::make_unique<OpenClProgram>(std::move(program), state);
  return adopted;
}

}  // namespace hetra::driver::opencl
