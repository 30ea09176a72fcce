#include "driver/cuda/api.hpp"

#include "base/shared_library.hpp"
#include "base/text.hpp"

namespace hetra::driver::cuda {

Api::Api() {
  const SharedLibrary library({"libcuda.so.1"}, {}, "an NVIDIA GPU needs NVIDIA's driver");
#define CUDA_FUNCTION(name, symbol, ...) library.require(#symbol, name);
#include "driver/cuda/api.def"
  path = library.path();
  check(cuInit(0), "start");
}

void Api::report(int result, const char* action, Errc code, std::string_view log) const {
  const char* name = nullptr;
  const char* meaning = nullptr;
  cuGetErrorName(result, &name);
  cuGetErrorString(result, &meaning);
  fail(result == kOutOfMemory ? Errc::allocation : code, "CUDA could not ", action, ": ",
       meaning != nullptr ? meaning : "unknown error", " (",
       name != nullptr ? name : std::to_string(result), ")", log.empty() ? "" : "\n", log);
}

const Api& api() {
  static const Api instance;
  return instance;
}

}  // namespace hetra::driver::cuda
