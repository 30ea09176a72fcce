#include "driver/level_zero/api.hpp"

#include <array>
#include <cstdio>

#include "base/shared_library.hpp"
#include "base/text.hpp"

namespace hetra::driver::level_zero {
namespace {

/// The errors that a correct caller can meet.
const char* meaning(ze_result_t result) {
  switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
      return "the device hung or a kernel faulted; start the program again";
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
      return "the device is out of memory";
    case ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS:
      return "this user may not use the device; join the group that owns /dev/dri/renderD128";
    case ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE:
      return "the driver lacks a library, such as its compiler; reinstall it";
    case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
      return "the driver lacks this feature; update it";
    case ZE_RESULT_ERROR_MODULE_BUILD_FAILURE:
      return "the code has errors";
    case ZE_RESULT_ERROR_MODULE_LINK_FAILURE:
      return "the code uses something that it does not define; link it with the rest";
    case ZE_RESULT_ERROR_INVALID_NATIVE_BINARY:
      return "the driver refuses the binary";
    case ZE_RESULT_ERROR_INVALID_KERNEL_NAME:
      return "the code for one of the devices lacks it";
    case ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE:
      return "its size is not the parameter's";
    default:
      return "the driver refuses the call";
  }
}

}  // namespace

Api::Api() {
  const SharedLibrary library({"libze_loader.so.1"}, {},
                              "for an Intel GPU: apt install libze1 intel-opencl-icd");
#define HETRA_LOAD(name) library.require(#name, name);
  HETRA_LEVEL_ZERO_FUNCTIONS(HETRA_LOAD)
#undef HETRA_LOAD
  path = library.path();
}

const Api& api() {
  static const Api instance;
  return instance;
}

void report(ze_result_t result, std::string_view action, Errc code, std::string_view log) {
  fail(is_exhaustion(result) ? Errc::allocation : code, "Level Zero could not ", action, ": ",
       meaning(result), " (error ", hexadecimal(result), ")", log.empty() ? "" : "\n", log);
}

std::string hexadecimal(std::uint32_t number) {
  std::array<char, sizeof "0x12345678"> text{};
  std::snprintf(text.data(), text.size(), "0x%04x", number);
  return text.data();
}

}  // namespace hetra::driver::level_zero
