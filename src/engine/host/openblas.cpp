#include "engine/host/openblas.hpp"

#include <optional>

#include "base/lazy.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"

namespace hetra::engine::host {

OpenBlas::OpenBlas(const char* system_name)
    : library_({"libscipy_openblas.so", system_name}, {},
               "linear algebra on the host needs OpenBLAS: pip install scipy-openblas32, or "
               "apt install libopenblas0 liblapacke"),
      prefix_(library_.path().find("scipy_openblas") != std::string::npos ? "scipy_" : "") {
  void (*set)(int) = nullptr;
  // Callers check for NaN themselves where it matters.
  library_.find((prefix_ + "LAPACKE_set_nancheck").c_str(), set);
  if (set != nullptr) set(0);
  library_.find((prefix_ + "openblas_set_num_threads").c_str(), set);
  const auto threads = number_setting("HETRA_NUM_THREADS", 1);
  if (set != nullptr && threads) set(static_cast<int>(std::min<std::int64_t>(*threads, 1024)));
}

const OpenBlas* OpenBlas::blas() {
  static auto& library = *new Lazy<std::optional<OpenBlas>>;
  const auto& found = library.get([]() -> std::optional<OpenBlas> {
    try {
      return OpenBlas("libopenblas.so.0");
    } catch (const Error& error) {
      if (error.code() != Errc::driver) throw;
      return std::nullopt;
    }
  });
  return found ? &*found : nullptr;
}

const OpenBlas& OpenBlas::lapack() {
  static auto& library = *new Lazy<OpenBlas>;
  return library.get([] { return OpenBlas("liblapacke.so.3"); });
}

std::string OpenBlas::symbol(std::string_view name, DType type) const {
  return prefix_ + with_blas_letter(name, type, "sdcz");
}

}  // namespace hetra::engine::host
