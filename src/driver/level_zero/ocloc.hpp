#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "hetra/error.hpp"

namespace hetra::driver::level_zero {

/// Intel's offline compiler, as a library. It turns OpenCL C, which Level Zero does not take, into
/// SPIR-V.
class Ocloc {
 public:
  Ocloc();

  /// For the GPU with this PCI number. A failure is a `code` error with the log.
  std::string compile(std::string_view source, const std::string& options, std::uint32_t device_id,
                      Errc code);

  std::string path;
  /// Empty if it does not tell.
  std::string version;

 private:
  struct Outcome {
    bool succeeded;
    /// By name.
    std::map<std::string, std::string> files;
  };

  Outcome invoke(std::vector<const char*> arguments, const std::string& source);

  // Its header comes only with the library, so the two functions are declared here.
  int (*invoke_)(unsigned count, const char** arguments, std::uint32_t source_count,
                 const std::uint8_t** sources, const std::uint64_t* source_sizes,
                 const char** source_names, std::uint32_t header_count,
                 const std::uint8_t** headers, const std::uint64_t* header_sizes,
                 const char** header_names, std::uint32_t* output_count, std::uint8_t*** outputs,
                 std::uint64_t** output_sizes, char*** output_names) = nullptr;
  int (*free_output_)(std::uint32_t* count, std::uint8_t*** outputs, std::uint64_t** sizes,
                      char*** names) = nullptr;
  /// It keeps state in globals.
  std::mutex mutex_;
};

/// Opens the library on first use, or throws, naming its package.
Ocloc& ocloc();

}  // namespace hetra::driver::level_zero
