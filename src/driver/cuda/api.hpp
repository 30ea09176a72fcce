#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/immovable.hpp"
#include "hetra/error.hpp"

// NVIDIA's opaque handles, under their own names so that they mix with NVIDIA's headers.
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUlinkState_st;
struct CUmod_st;
struct CUstream_st;

namespace hetra::driver::cuda {

#define CUDA_CONSTANT(name, theirs, value) inline constexpr int name = value;
#include "driver/cuda/api.def"

using DevicePointer = unsigned long long;

struct CUipcMemHandle_st {
  std::array<char, kIpcHandleSize> bytes;
};

struct Api {
  /// Opens and starts the driver.
  Api();

#define CUDA_FUNCTION(name, symbol, ...) int (*name)(__VA_ARGS__) = nullptr;
#include "driver/cuda/api.def"

  /// Where the driver is.
  std::string path;

  /// Throws unless `result` is success. `action` completes "CUDA could not ...".
  void check(int result, const char* action) const {
    if (result != kSuccess) [[unlikely]] {
      report(result, action);
    }
  }
  [[noreturn]] void report(int result, const char* action, Errc code = Errc::driver,
                           std::string_view log = {}) const;
};

const Api& api();

// NOLINTBEGIN(bugprone-exception-escape): with a context at hand, `api` has long succeeded.

/// Makes a context current on this thread, then gives another library's back. A thread that had
/// none keeps ours, so that the next call has nothing to switch. If switching fails, the call that
/// needed the context reports it.
class Current : Immovable {
 public:
  explicit Current(CUctx_st* context) noexcept {
    api().cuCtxGetCurrent(&previous_);
    if (previous_ == context) {
      previous_ = nullptr;
    } else {
      api().cuCtxSetCurrent(context);
    }
  }
  ~Current() {
    if (previous_ != nullptr) api().cuCtxSetCurrent(previous_);
  }

 private:
  CUctx_st* previous_ = nullptr;
};

/// An event, stream or module, which is destroyed with this unless it is borrowed.
template <class Handle, int (*Api::*Destroy)(Handle*)>
struct Held : Immovable {
  /// For the caller to set `handle`.
  explicit Held(CUctx_st* context) : context(context) {}
  Held(CUctx_st* context, void* borrowed)
      : context(context), handle(static_cast<Handle*>(borrowed)), is_ours(false) {}
  ~Held() {
    if (handle == nullptr || !is_ours) return;
    const Current current(context);
    (api().*Destroy)(handle);
  }

  CUctx_st* const context;
  Handle* handle = nullptr;
  const bool is_ours = true;
};

// NOLINTEND(bugprone-exception-escape)

}  // namespace hetra::driver::cuda
