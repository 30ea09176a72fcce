#include "base/warning.hpp"

#include <atomic>
#include <cstdio>

#include "hetra/hooks.hpp"

namespace hetra {
namespace {

constinit std::atomic<bool (*)(const char*)> warning_handler = nullptr;

}  // namespace

void set_warning_handler(bool (*handler)(const char*)) { warning_handler = handler; }

void warn(const std::string& message) {
  const auto handler = warning_handler.load();
  if (handler == nullptr || !handler(message.c_str())) {
    std::fprintf(stderr, "hetra: %s\n", message.c_str());
  }
}

}  // namespace hetra
