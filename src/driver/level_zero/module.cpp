#include "driver/level_zero/module.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "base/text.hpp"

namespace hetra::driver::level_zero {
namespace {

const std::uint8_t* bytes_of(const std::string& text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

ze_module_desc_t describe(ze_module_format_t format, const std::string& code) {
  auto description = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  description.format = format;
  description.inputSize = code.size();
  description.pInputModule = bytes_of(code);
  return description;
}

/// Calls a function whose last argument takes a log, and throws with that if it fails.
template <class Call, class... Arguments>
void call_with_log(const char* action, Errc code, Call function, Arguments... arguments) {
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t result = function(arguments..., &log);
  const Owned<ze_module_build_log_handle_t> owned(log);
  if (result == ZE_RESULT_SUCCESS) return;
  std::string text;
  std::size_t size = 0;
  if (log != nullptr && api().zeModuleBuildLogGetString(log, &size, nullptr) == ZE_RESULT_SUCCESS) {
    text.resize(size);
    api().zeModuleBuildLogGetString(log, &size, text.data());
  }
  report(result, action, code, trim(text.c_str()));
}

/// A unit's constants in Level Zero's form. That has no sizes, so each value is padded to the
/// widest.
class Constants : Immovable {
 public:
  explicit Constants(const Unit& unit) : values_(unit.constants.size()) {
    for (const auto& [id, value] : unit.constants) {
      Element& place = values_[ids_.size()];
      std::memcpy(&place, value.data(), value.size());
      ids_.push_back(id);
      addresses_.push_back(&place);
    }
    list = {static_cast<std::uint32_t>(ids_.size()), ids_.data(), addresses_.data()};
  }

  ze_module_constants_t list{};

 private:
  std::vector<Element> values_;
  std::vector<std::uint32_t> ids_;
  std::vector<const void*> addresses_;
};

}  // namespace

Module::Module(ze_context_handle_t context, const LevelZeroDevice& device,
               std::span<const Unit> units, Errc code)
    : device(device) {
  std::vector<std::size_t> sizes;
  std::vector<const std::uint8_t*> inputs;
  std::vector<const char*> flags;
  std::deque<Constants> constants;
  std::vector<const ze_module_constants_t*> lists;
  for (const Unit& unit : units) {
    sizes.push_back(unit.spirv.size());
    inputs.push_back(bytes_of(unit.spirv));
    flags.push_back(unit.flags.c_str());
    lists.push_back(&constants.emplace_back(unit).list);
  }
  const bool has_constants =
      std::ranges::any_of(units, [](const Unit& unit) { return !unit.constants.empty(); });

  ze_module_desc_t description = describe(ZE_MODULE_FORMAT_IL_SPIRV, units[0].spirv);
  const ze_module_program_exp_desc_t program{ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
                                             nullptr,
                                             static_cast<std::uint32_t>(units.size()),
                                             sizes.data(),
                                             inputs.data(),
                                             flags.data(),
                                             has_constants ? lists.data() : nullptr};
  if (units.size() == 1) {
    description.pBuildFlags = flags[0];
    description.pConstants = has_constants ? lists[0] : nullptr;
  } else if (device.info.has_aspect_online_linker) {
    description.pNext = &program;
  } else {
    fail(code, "this Level Zero driver cannot link, since it lacks ", ZE_MODULE_PROGRAM_EXP_NAME,
         "; update it, or build the code as one");
  }
  build(context, description, code);
  check_imports(code);
}

Module::Module(ze_context_handle_t context, const LevelZeroDevice& device,
               const std::string& binary)
    : device(device) {
  build(context, describe(ZE_MODULE_FORMAT_NATIVE, binary), Errc::driver);
}

void Module::build(ze_context_handle_t context, const ze_module_desc_t& description, Errc code) {
  ze_module_handle_t made = nullptr;
  call_with_log("build the program", code, api().zeModuleCreate, context, device.handle,
                &description, &made);
  handle_.reset(made);
}

void Module::check_imports(Errc code) const {
  const auto properties =
      query(api().zeModuleGetProperties, handle(), ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
  if ((properties.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS) == 0) return;
  // A module builds with symbols missing. Linking it with nothing else names them.
  ze_module_handle_t alone = handle();
  call_with_log("link the program", code, api().zeModuleDynamicLink, 1, &alone);
}

std::string Module::binary() const {
  std::size_t size = 0;
  check(api().zeModuleGetNativeBinary(handle(), &size, nullptr), "save a kernel");
  std::string binary(size, '\0');
  check(api().zeModuleGetNativeBinary(handle(), &size,
                                      reinterpret_cast<std::uint8_t*>(binary.data())),
        "save a kernel");
  return binary;
}

}  // namespace hetra::driver::level_zero
