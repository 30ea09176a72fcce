#include "hetra/error.hpp"

namespace hetra {
namespace {

/// A message may quote a user's string, and a NUL in it would cut `what()` short.
std::string without_nuls(std::string message) {
  for (auto at = message.find('\0'); at != std::string::npos; at = message.find('\0', at)) {
    message.replace(at, 1, "\\0");
  }
  return message;
}

}  // namespace

Error::Error(Errc code, const std::string& message)
    : std::runtime_error(without_nuls(message)), code_(code) {}

}  // namespace hetra
