#include "driver/opencl/api.hpp"

#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "driver/opencl/added_drivers.hpp"

namespace hetra::driver::opencl {
namespace {

/// The errors that a correct caller can meet.
const char* meaning(cl_int result) {
  switch (result) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
      return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources, or a kernel faulted";
    case CL_INVALID_COMMAND_QUEUE:
      return "the queue is not valid, or a kernel faulted on it; make a new context";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "an earlier command failed";
    case CL_INVALID_BINARY:
      return "the driver refuses the binary";
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_LINKER_OPTIONS:
      return "the options are not valid";
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_LINK_PROGRAM_FAILURE:
      return "the code has errors";
    case CL_INVALID_BUFFER_SIZE:
      return "it is larger than the driver's max_mem_alloc_size";
    case CL_INVALID_GLOBAL_WORK_SIZE:
      return "the range has more work-items than the driver takes; split the work";
    case CL_INVALID_ARG_SIZE:
      return "its size is not the parameter's";
    default:
      return "the driver refuses the call";
  }
}

}  // namespace

Api::Api() {
  // A driver from pip brings a loader, for a system that has none. That loader needs libraries
  // which only the driver knows where to find.
  std::vector<std::string> folders;
  for (const std::string& driver : added_drivers()) {
    SharedLibrary::preload({driver});
    folders.push_back(driver.substr(0, driver.rfind('/')));
  }
  const SharedLibrary library({"libOpenCL.so.1"}, folders,
                              "install a driver, for a CPU with: apt install pocl-opencl-icd");
#define HETRA_LOAD(name) library.require(#name, name);
  HETRA_OPENCL_FUNCTIONS(HETRA_LOAD)
#undef HETRA_LOAD
  library.find("clSetProgramSpecializationConstant", clSetProgramSpecializationConstant);
  path = library.path();
}

const Api& api() {
  static const Api instance;
  return instance;
}

void report(cl_int result, std::string_view action, Errc code, std::string_view log) {
  const bool exhausted =
      result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
  fail(exhausted ? Errc::allocation : code, "OpenCL could not ", action, ": ", meaning(result),
       " (error ", result, ")", log.empty() ? "" : "\n", log);
}

}  // namespace hetra::driver::opencl
