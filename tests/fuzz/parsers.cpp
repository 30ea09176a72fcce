// libFuzzer's entry for each of hetra's parsers; HETRA_FUZZ names one. A parser may give a result
// or throw an Error, and nothing else.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/hash.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "driver/cuda/opencl_c.hpp"
#include "driver/cuda/ptx.hpp"
#include "driver/spirv.hpp"
#include "hetra/device.hpp"
#include "hetra/files.hpp"
#include "runtime/devices/visibility.hpp"
#include "runtime/kernels/disk_cache.hpp"

namespace hetra {
namespace {

void read_selector(std::string_view text) {
  const runtime::Visibility visibility(text);
  const bool is_shown = visibility.shows(Backend::opencl, DeviceType::cpu, 0);
  if (is_shown && !visibility.may_show(Backend::opencl)) std::abort();
}

/// The input is the entry's file, with a true checksum before it if it starts with "key".
void read_cache_entry(std::string_view text) {
  static const std::filesystem::path folder = cat("cache-", getpid());
  static runtime::DiskCache cache(folder, 1 << 20);
  static const std::filesystem::path entry = [] {
    cache.put("key", "value");
    return std::filesystem::directory_iterator(folder)->path();
  }();
  const bool is_signed = text.starts_with("key");
  std::ofstream(entry, std::ios::binary) << (is_signed ? cat(stable_hash(text), '\n') : "") << text;
  const auto value = cache.get("key");
  const bool is_whole = text.starts_with(cat("key", '\0'));
  if (is_signed && (is_whole ? value != text.substr(4) : value.has_value())) std::abort();
}

void read_npy(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  load(stream);
}

struct Parser {
  std::string_view name;
  void (*read)(std::string_view);
};

constexpr std::array kParsers{
    Parser{"filter", [](std::string_view text) { std::ignore = Device(text); }},
    Parser{"selector", read_selector},
    Parser{"spirv", [](std::string_view text) { std::ignore = driver::SpirvModule(text); }},
    Parser{"cache", read_cache_entry},
    Parser{"npy", read_npy},
    Parser{"ptx", [](std::string_view text) { driver::cuda::read_entries(text); }},
    Parser{"opencl_c", [](std::string_view text) { driver::cuda::translate_opencl_c(text); }},
};

}  // namespace
}  // namespace hetra

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto* const parser = std::ranges::find(
      hetra::kParsers, hetra::text_setting("HETRA_FUZZ").value_or(""), &hetra::Parser::name);
  if (parser == hetra::kParsers.end()) std::abort();
  try {
    parser->read({reinterpret_cast<const char*>(data), size});
  } catch (const hetra::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
