// The last error, and the log of errors.

#include <strings.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>

#include "boundary.hpp"

namespace {

thread_local std::string last_error;

struct Log {
  std::mutex mutex;
  bool is_on = false;
  /// Unless this is open, the standard error stream serves.
  std::ofstream file;
};

/// Never destroyed, since other threads may fail during exit.
Log& the_log() {
  static Log* const log = new Log;
  return *log;
}

/// It is read each time, as dpctl's programs set it around a call.
bool is_verbose() {
  const char* level =
      std::getenv("DPCTL_VERBOSITY");  // NOLINT(concurrency-mt-unsafe): hetra sets none.
  return level != nullptr && (strcasecmp(level, "error") == 0 || strcasecmp(level, "warning") == 0);
}

void set_log(bool is_on, const char* app_name, const char* folder) {
  std::ofstream file;
  if (folder != nullptr && *folder != '\0') {
    const auto path =
        std::filesystem::path(folder) / (checked(app_name, "app_name") + std::string(".log"));
    file.open(path, std::ios::app);
    if (!file) {
      throw Error(Errc::value, "cannot write " + path.string() + "; give a writable folder");
    }
  }
  const std::scoped_lock lock(the_log().mutex);
  the_log().is_on = is_on;
  the_log().file = std::move(file);
}

}  // namespace

void hetra::capi::note_success() noexcept { last_error.clear(); }

void hetra::capi::note_failure(const char* function, const char* reason) noexcept {
  try {
    last_error = std::string(function) + ": " + reason;
    auto& [mutex, is_on, file] = the_log();
    const std::scoped_lock lock(mutex);
    if (is_on || is_verbose()) {
      (file.is_open() ? file : std::cerr) << last_error << '\n' << std::flush;
    }
  } catch (const std::exception&) {
    last_error = "out of memory";  // Short enough to need none.
  }
}

const char* hetra_last_error() { return last_error.c_str(); }

const char* DPCTLService_GetDPCPPVersion() { return GUARDED(std::string("hetra " HETRA_VERSION)); }

void DPCTLService_InitLogger(const char* app_name, const char* log_dir) {
  GUARDED(set_log(true, app_name, log_dir));
}

void DPCTLService_ShutdownLogger() { GUARDED(set_log(false, nullptr, nullptr)); }
