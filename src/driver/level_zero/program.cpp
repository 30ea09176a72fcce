// From source or SPIR-V to a module for each device.

#include "driver/level_zero/program.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "driver/level_zero/kernel.hpp"
#include "driver/level_zero/ocloc.hpp"
#include "driver/spirv.hpp"

namespace hetra::driver::level_zero {
namespace {

using Modules = std::vector<std::shared_ptr<const Module>>;
using Signatures = decltype(SpirvModule::signatures);

/// The specification has commas between flags, but Intel's compiler reads a command line.
std::string flags_for(const Device& device, std::string_view wanted) {
  // Without this the compiler may index memory with 32 bits.
  const bool is_large = device.info.max_mem_alloc_size > std::numeric_limits<std::uint32_t>::max();
  return cat(is_large ? "-ze-opt-greater-than-4GB-buffer-required " : "", wanted);
}

std::string generated_flags(const Device& device) {
  const bool can_round = std::ranges::count(device.info.single_fp_config,
                                            FpConfig::correctly_rounded_divide_sqrt) != 0;
  return flags_for(device, can_round ? "-ze-fp32-correctly-rounded-divide-sqrt" : "");
}

/// The options for OpenCL C, dealt out to its two compilers. One such as `-cl-opt-disable` concerns
/// both.
struct Options {
  explicit Options(std::string_view text) : ocloc(text) {
    for (const std::string_view word : split(text, ' ')) {
      const bool is_drivers = word.starts_with("-ze-");
      if (is_drivers) ocloc.replace(word.data() - text.data(), word.size(), word.size(), ' ');
      if (is_drivers || word.starts_with("-cl-")) append(driver, word, " ");
    }
  }

  std::string ocloc;
  std::string driver;
};

/// Level Zero has no object code, so an object is its SPIR-V.
class LevelZeroProgram final : public Program {
 public:
  explicit LevelZeroProgram(std::vector<Unit> units)
      : Program(BundleState::object), units(std::move(units)) {}
  LevelZeroProgram(Modules modules, Signatures signatures)
      : Program(BundleState::executable),
        modules_(std::move(modules)),
        signatures_(std::move(signatures)) {}

  std::vector<std::string> kernel_names() override {
    std::vector<std::string> names;
    names.reserve(signatures_.size());
    for (const auto& entry : signatures_) names.push_back(entry.first);
    return names;
  }

  Entry find(const std::string& name) override {
    auto kernel = std::make_unique<LevelZeroKernel>(modules_, name.c_str());
    for (const auto& module : modules_) kernel->on(module->device)->allow_indirect_access();
    return {std::move(kernel), signatures_.at(name)};
  }

  KernelFacts describe(Kernel& kernel, Device& device) override {
    return static_cast<LevelZeroKernel&>(kernel).on(device)->facts();
  }

  NativeHandle native() const override {
    return modules_.empty() ? nullptr : modules_[0]->handle();
  }

  /// An object has one for each of its devices, in their order.
  const std::vector<Unit> units;

 private:
  Modules modules_;
  Signatures signatures_;
};

std::vector<Unit> units_of(const KernelSource& source, std::span<Device* const> devices) {
  const Options options(source.options);
  // Devices of one model share their SPIR-V.
  std::map<std::uint32_t, std::string> compiled;
  std::vector<Unit> units;
  for (Device* device : devices) {
    if (source.language == Language::spirv) {
      units.push_back({std::string(source.code),
                       flags_for(*device, source.options),
                       {source.specializations.begin(), source.specializations.end()}});
      continue;
    }
    const std::uint32_t model = ours(*device).properties.deviceId;
    std::string& spirv = compiled[model];
    if (spirv.empty()) {
      spirv = ocloc().compile(source.code, options.ocloc, model, Errc::compilation);
    }
    units.push_back({spirv, flags_for(*device, options.driver)});
  }
  return units;
}

}  // namespace

std::string generated_identity(const LevelZeroDevice& device) {
  std::string identity =
      cat(device.info.name, "; ", hexadecimal(device.properties.deviceId), "; Level Zero ",
          device.info.driver_version, "; ocloc ", ocloc().version, "; ", generated_flags(device));
  // A native binary may be loaded only where this is the same.
  for (const unsigned byte : device.modules.nativeKernelSupported.id) append(identity, " ", byte);
  return identity;
}

std::string compile_generated(ze_context_handle_t context, const LevelZeroDevice& device,
                              const std::string& source) {
  const Unit unit{ocloc().compile(source, "-w", device.properties.deviceId, Errc::driver),
                  generated_flags(device)};
  return Module(context, device, {&unit, 1}, Errc::driver).binary();
}

std::unique_ptr<Kernel> load_generated(ze_context_handle_t context, const LevelZeroDevice& device,
                                       const std::string& binary, const char* name) {
  return std::make_unique<LevelZeroKernel>(
      Modules{std::make_shared<const Module>(context, device, binary)}, name);
}

std::unique_ptr<Program> build_program(ze_context_handle_t context, const KernelSource& source,
                                       std::span<Device* const> devices, BundleState state) {
  std::unique_ptr<Program> object = std::make_unique<LevelZeroProgram>(units_of(source, devices));
  if (state == BundleState::object) return object;
  return link_programs(context, std::array{object.get()}, devices, "");
}

std::unique_ptr<Program> link_programs(ze_context_handle_t context,
                                       std::span<Program* const> objects,
                                       std::span<Device* const> devices, std::string_view options) {
  Modules modules;
  Signatures signatures;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    std::vector<Unit> units;
    for (const Program* object : objects) {
      Unit& unit = units.emplace_back(static_cast<const LevelZeroProgram*>(object)->units[i]);
      append(unit.flags, " ", options);
      signatures.merge(SpirvModule(unit.spirv).signatures);
    }
    modules.push_back(
        std::make_shared<const Module>(context, ours(*devices[i]), units, Errc::compilation));
  }
  return std::make_unique<LevelZeroProgram>(std::move(modules), std::move(signatures));
}

}  // namespace hetra::driver::level_zero
