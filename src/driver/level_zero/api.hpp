#pragma once

#include <level_zero/ze_api.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "hetra/error.hpp"

namespace hetra::driver::level_zero {

// clang-format off
#define HETRA_LEVEL_ZERO_FUNCTIONS(X)                                                            \
  X(zeInit) X(zeDriverGet) X(zeDriverGetApiVersion) X(zeDriverGetProperties)                     \
  X(zeDriverGetExtensionProperties)                                                              \
  X(zeDeviceGet) X(zeDeviceGetSubDevices) X(zeDeviceGetStatus) X(zeDeviceGetProperties)          \
  X(zeDeviceGetComputeProperties) X(zeDeviceGetModuleProperties) X(zeDeviceGetMemoryProperties)  \
  X(zeDeviceGetMemoryAccessProperties) X(zeDeviceGetCacheProperties)                             \
  X(zeDeviceGetImageProperties) X(zeDeviceGetCommandQueueGroupProperties)                        \
  X(zeDeviceGetGlobalTimestamps)                                                                 \
  X(zeContextCreate) X(zeContextDestroy)                                                         \
  X(zeMemAllocDevice) X(zeMemAllocShared) X(zeMemAllocHost) X(zeMemFree)                         \
  X(zeCommandListCreateImmediate) X(zeCommandListDestroy) X(zeCommandListAppendBarrier)          \
  X(zeCommandListAppendMemoryCopy) X(zeCommandListAppendMemoryFill)                              \
  X(zeCommandListAppendMemoryPrefetch) X(zeCommandListAppendLaunchKernel)                        \
  X(zeCommandListAppendWriteGlobalTimestamp)                                                     \
  X(zeEventPoolCreate) X(zeEventPoolDestroy) X(zeEventCreate) X(zeEventDestroy)                  \
  X(zeEventHostReset) X(zeEventHostSynchronize) X(zeEventQueryStatus)                            \
  X(zeModuleCreate) X(zeModuleDestroy) X(zeModuleGetProperties) X(zeModuleGetNativeBinary)       \
  X(zeModuleDynamicLink) X(zeModuleBuildLogGetString) X(zeModuleBuildLogDestroy)                 \
  X(zeKernelCreate) X(zeKernelDestroy) X(zeKernelGetProperties) X(zeKernelSetIndirectAccess)     \
  X(zeKernelSetGroupSize) X(zeKernelSetArgumentValue)
// clang-format on

/// The functions of the loader.
struct Api {
  Api();

#define HETRA_DECLARE(name) decltype(&::name) name = nullptr;
  HETRA_LEVEL_ZERO_FUNCTIONS(HETRA_DECLARE)
#undef HETRA_DECLARE

  /// Where the loader is.
  std::string path;
};

const Api& api();

[[noreturn]] void report(ze_result_t result, std::string_view action, Errc code = Errc::driver,
                         std::string_view log = {});

/// Throws unless `result` is success. `action` completes "Level Zero could not ...".
inline void check(ze_result_t result, const char* action, Errc code = Errc::driver) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]] {
    report(result, action, code);
  }
}

inline bool is_exhaustion(ze_result_t result) {
  return result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
         result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

/// Level Zero counts no references: nothing may be destroyed while a device still uses it.
struct Destroy {
  void operator()(ze_context_handle_t handle) const { api().zeContextDestroy(handle); }
  void operator()(ze_command_list_handle_t handle) const { api().zeCommandListDestroy(handle); }
  void operator()(ze_event_pool_handle_t handle) const { api().zeEventPoolDestroy(handle); }
  void operator()(ze_event_handle_t handle) const { api().zeEventDestroy(handle); }
  void operator()(ze_module_handle_t handle) const { api().zeModuleDestroy(handle); }
  void operator()(ze_module_build_log_handle_t log) const { api().zeModuleBuildLogDestroy(log); }
  void operator()(ze_kernel_handle_t handle) const { api().zeKernelDestroy(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

/// Calls a `ze...Create` function, supplying its last argument.
template <class Handle, class Create, class... Arguments>
Owned<Handle> create(const char* action, Create function, Arguments... arguments) {
  Handle handle = nullptr;
  check(function(arguments..., &handle), action);
  return Owned<Handle>(handle);
}

/// A descriptor or a set of properties: zero but for its type and its extension.
template <class T>
T blank(ze_structure_type_t type, void* extension = nullptr) {
  T value{};  // NOLINT(bugprone-invalid-enum-default-initialization): zero means unknown.
  value.stype = type;
  value.pNext = extension;
  return value;
}

/// Calls a `ze...Get...Properties` function.
template <class Handle, class T>
T query(ze_result_t (*function)(Handle, T*), Handle handle, ze_structure_type_t type,
        void* extension = nullptr) {
  T value = blank<T>(type, extension);
  check(function(handle, &value), "read its properties");
  return value;
}

/// Calls a function that counts and then lists things, each of which starts as `initial`.
template <class T, class List, class... Arguments>
std::vector<T> query_list(const T& initial, List function, Arguments... arguments) {
  std::uint32_t count = 0;
  check(function(arguments..., &count, nullptr), "count what it has");
  std::vector<T> values(count, initial);
  if (count != 0) check(function(arguments..., &count, values.data()), "list what it has");
  values.resize(count, initial);
  return values;
}

/// As Intel writes a device's number: "0x0bd5".
std::string hexadecimal(std::uint32_t number);

}  // namespace hetra::driver::level_zero
