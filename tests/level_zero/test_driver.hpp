#pragma once

// A Level Zero driver for testing, with two GPUs that run their kernels on Intel's OpenCL driver
// for CPUs. It shares no code with hetra.
//
// A call that breaks a rule of the specification ends the process, so that no caller can swallow
// the error. Two environment variables change the driver:
//
//   ZE_TEST_DRIVER_VERSION  The minor version of the specification that it implements; 3 if unset.
//   ZE_TEST_DRIVER_FAULT    "no_device", or "device_lost" from the first kernel on.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <level_zero/ze_ddi.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <source_location>
#include <string_view>
#include <vector>

namespace ze_test {

constexpr ze_result_t kSuccess = ZE_RESULT_SUCCESS;

[[noreturn]] void violated(const char* rule, std::source_location where);

inline void require(bool holds, const char* rule,
                    std::source_location where = std::source_location::current()) {
  if (!holds) violated(rule, where);
}

template <class T>
void require_type(const T* structure, ze_structure_type_t type,
                  std::source_location where = std::source_location::current()) {
  require(structure != nullptr && structure->stype == type, "a structure has its own type", where);
}

bool is_at_least(unsigned minor);
bool has_fault(std::string_view name);

/// For each command list, a number of its commands.
class Progress {
 public:
  void advance(int list) { ++counts_[list]; }
  void merge(const Progress& other);
  bool covers(const Progress& other) const;

 private:
  std::map<int, std::uint64_t> counts_;
};

struct Context;

struct Object {
  virtual ~Object() = default;

  /// What must outlive it.
  Object* parent = nullptr;
  Context* context = nullptr;
  /// The commands that use it.
  Progress uses;
};

struct Context : Object {};

struct Device {
  const char* name;
  std::uint32_t id;
  ze_device_type_t type;
  std::uint32_t slices;
  std::uint64_t memory;
  bool has_fp64;
  const Device* root = nullptr;

  /// Whether what was made for this device may be used on `other`.
  bool serves(const Device& other) const { return &other == this || other.root == this; }
};

const Device& device_of(ze_device_handle_t handle);
/// The timer's next stamp.
std::uint64_t read_timer();

constexpr std::uint32_t kComputeEngine = 1;
constexpr std::size_t kMaxPattern = 16;
constexpr std::uint32_t kMaxGroup = 512;
constexpr ze_group_count_t kMaxGroupCount{0xFFFFFFFF, 0xFFFF, 0xFFFF};
constexpr std::uint32_t kLocalMemory = 32 << 10;

struct State {
  /// Guards all of this, and every object.
  std::mutex mutex;
  cl_device_id cpu = nullptr;
  cl_context opencl = nullptr;
  std::map<const void*, std::unique_ptr<Object>> objects;
  /// The commands that the application has seen to be complete. Going by this, and not by what has
  /// run, finds a hasty caller however the threads are timed.
  Progress seen;
  bool is_lost = false;
};

State& state();

[[nodiscard]] inline std::unique_lock<std::mutex> enter() {
  return std::unique_lock(state().mutex);
}

template <class T>
T& object(const void* handle, std::source_location where = std::source_location::current()) {
  const auto entry = state().objects.find(handle);
  T* found = entry != state().objects.end() ? dynamic_cast<T*>(entry->second.get()) : nullptr;
  require(found != nullptr, "a handle is alive, and of the right type", where);
  return *found;
}

template <class T, class Handle>
T& make(Object* parent, Handle* handle) {
  auto made = std::make_unique<T>();
  T& result = *made;
  result.parent = parent;
  if (parent != nullptr) result.context = parent->context;
  *handle = reinterpret_cast<Handle>(&result);
  state().objects[&result] = std::move(made);
  return result;
}

void require_idle(const Object& object);
/// The object is idle, and has no children.
ze_result_t destroy(const Object& object);

/// Answers a call that counts or lists things. `fill` takes an index and its place.
template <class T, class Fill>
ze_result_t list(std::size_t size, std::uint32_t* count, T* items, const Fill& fill) {
  if (*count == 0 || *count > size) *count = size;
  for (std::uint32_t i = 0; items != nullptr && i < *count; ++i) fill(i, items[i]);
  return kSuccess;
}

/// What a command needs to know of its list.
struct Use {
  Context* context;
  const Device& device;
  const Progress& progress;

  void note(Object& used) const;
  /// Checks an access to USM, and gives the address at which its bytes really are.
  void* usm(const void* address, std::size_t bytes) const;
  /// The same, but ordinary memory passes too.
  void* memory(const void* address, std::size_t bytes) const;
};

using Extents = std::array<std::size_t, 3>;

/// A kernel's launch, with the arguments that it had when it was appended.
class Launch {
 public:
  Launch(const Use& use, ze_kernel_handle_t kernel, const ze_group_count_t& groups);
  void operator()() const;

  enum class Space : std::uint8_t { value, global, local };

  struct Argument {
    Space space;
    bool is_set = false;
    std::size_t size = 0;
    std::vector<std::byte> value = {};
    void* pointer = nullptr;
  };

 private:
  cl_kernel kernel_;
  std::vector<Argument> arguments_;
  Extents global_;
  Extents local_;
};

}  // namespace ze_test
