// Looks into the drivers that OpenCL's loader was told of. It drops a broken one without a word.

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/settings.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"
#include "driver/opencl/added_drivers.hpp"
#include "driver/opencl/api.hpp"

namespace hetra::driver {
namespace opencl {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> icd_files(const fs::path& place) {
  if (place.extension() == ".icd") return {place};
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(place, ignored)) {
    if (entry.path().extension() == ".icd") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string open_driver(const std::string& name) {
  if (name.empty()) fail(Errc::driver, "the file names no library; reinstall its driver");
  const SharedLibrary library({name}, {}, "reinstall the driver, or remove the file");
  for (cl_platform_id id : platforms_of(library)) {
    if (!list_ids<cl_device_id>(api().clGetDeviceIDs, id, CL_DEVICE_TYPE_ALL).empty()) {
      return library.path();
    }
  }
  // Intel's CPU driver opens TBB itself, which fails if an older libstdc++ is already loaded.
  const fs::path folder = fs::path(library.path()).parent_path();
  if (name.find("intelocl") != std::string::npos) {
    const SharedLibrary tbb({"libtbb.so.12"}, {folder, folder.parent_path()},
                            "Intel's driver needs TBB: pip install tbb");
  }
  fail(Errc::driver, library.path(), " loads, but finds no device that it can drive");
}

}  // namespace
}  // namespace opencl

std::vector<Finding> diagnose_opencl() {
  std::vector<Finding> findings{try_opening("OpenCL loader", [] { return opencl::api().path; })};
  if (!findings[0].works) return findings;
  const std::string place = text_setting("OCL_ICD_VENDORS").value_or("/etc/OpenCL/vendors");
  for (const auto& icd : opencl::icd_files(place)) {
    findings.push_back(try_opening(cat("OpenCL driver ", icd.string()), [&] {
      return opencl::open_driver(std::string(trim(read_file(icd).value_or(""))));
    }));
  }
  for (const std::string& library : opencl::added_drivers()) {
    findings.push_back(try_opening("OpenCL driver", [&] { return opencl::open_driver(library); }));
  }
  if (findings.size() == 1) {
    findings.push_back({"OpenCL drivers", false,
                        cat(place, " lists none; for a CPU: apt install pocl-opencl-icd")});
  }
  return findings;
}

}  // namespace hetra::driver
