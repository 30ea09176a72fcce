#include "driver/level_zero/ocloc.hpp"

#include <csignal>

#include "base/immortal.hpp"
#include "base/immovable.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "driver/level_zero/api.hpp"

namespace hetra::driver::level_zero {
namespace {

constexpr const char* kSourceName = "source.cl";
constexpr const char* kLogName = "stdout.log";
constexpr const char* kVersionName = "OCL_DRIVER_VERSION";

/// Puts a signal's handler back. ocloc leaves its own in place, which jump into a call that has
/// returned; and Intel's driver needs SIGSEGV to migrate shared memory.
class KeptHandler : Immovable {
 public:
  explicit KeptHandler(int signal) : signal_(signal) { sigaction(signal, nullptr, &action_); }
  ~KeptHandler() { sigaction(signal_, &action_, nullptr); }

 private:
  int signal_;
  struct sigaction action_{};
};

}  // namespace

Ocloc::Ocloc() {
  const SharedLibrary library(
      {"libocloc.so"}, {},
      "on Level Zero, arrays and OpenCL C need Intel's ocloc: apt install intel-opencl-icd, or "
      "intel-ocloc where that is a package of its own");
  library.require("oclocInvoke", invoke_);
  library.require("oclocFreeOutput", free_output_);
  path = library.path();
  version = invoke({"query", kVersionName}, "").files[kVersionName].c_str();
}

std::string Ocloc::compile(std::string_view source, const std::string& options,
                           std::uint32_t device_id, Errc code) {
  const std::string target = hexadecimal(device_id);
  auto [succeeded, files] = invoke({"compile", "-q", "-spv_only", "-file", kSourceName, "-device",
                                    target.c_str(), "-options", options.c_str()},
                                   std::string(source));
  for (auto& [name, content] : files) {
    if (succeeded && name.ends_with(".spv")) return std::move(content);
  }
  fail(code, "ocloc ", version, " could not compile the code for device ", target, ":\n",
       trim(files[kLogName].c_str()));
}

Ocloc::Outcome Ocloc::invoke(std::vector<const char*> arguments, const std::string& source) {
  arguments.insert(arguments.begin(), "ocloc");
  const auto* text = reinterpret_cast<const std::uint8_t*>(source.c_str());
  const std::uint64_t size = source.size() + 1;  // It counts the null character.
  const char* name = kSourceName;
  std::uint32_t count = 0;
  std::uint8_t** contents = nullptr;
  std::uint64_t* sizes = nullptr;
  char** names = nullptr;

  const std::scoped_lock lock(mutex_);
  const KeptHandler faults(SIGSEGV);
  const KeptHandler bad_instructions(SIGILL);
  const int status = invoke_(arguments.size(), arguments.data(), 1, &text, &size, &name, 0, nullptr,
                             nullptr, nullptr, &count, &contents, &sizes, &names);
  Outcome outcome{status == 0, {}};
  for (std::uint32_t i = 0; i < count; ++i) {
    outcome.files[names[i]].assign(contents[i], contents[i] + sizes[i]);
  }
  if (count != 0) free_output_(&count, &contents, &sizes, &names);
  return outcome;
}

Ocloc& ocloc() { return immortal<Ocloc>(); }

}  // namespace hetra::driver::level_zero
