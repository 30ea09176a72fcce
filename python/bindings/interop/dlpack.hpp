#pragma once

// The structures of DLPack's binary interface, version 1.

#include <cstdint>

namespace hetra::dlpack {

enum DeviceKind : std::int32_t {  // NOLINT(performance-enum-size)
  kNowhere = 0,
  kCpu = 1,
  kCuda = 2,
  kCudaHost = 3,
  kOpenCl = 4,
  /// For Level Zero. kDLOneAPI would promise memory of a SYCL runtime's default context.
  kExtension = 12,
  kCudaManaged = 13,
};

struct Place {
  DeviceKind kind;
  std::int32_t number;

  friend bool operator==(const Place&, const Place&) = default;
};

struct ElementType {
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;

  friend bool operator==(const ElementType&, const ElementType&) = default;
};

struct Tensor {
  void* data;
  Place place;
  std::int32_t rank;
  ElementType type;
  std::int64_t* shape;
  /// In elements. Null means C order.
  std::int64_t* strides;
  std::uint64_t byte_offset;
};

/// As before version 1. It cannot say that memory is read-only.
struct Legacy {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";

  Tensor tensor;
  void* manager;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";
  static constexpr std::uint64_t kReadOnly = 1;
  static constexpr std::uint64_t kCopied = 2;

  std::uint32_t major;
  std::uint32_t minor;
  void* manager;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  Tensor tensor;
};

}  // namespace hetra::dlpack
