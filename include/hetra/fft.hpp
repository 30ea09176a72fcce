#pragma once

// Discrete Fourier transforms. Their results have the precision of their input.

#include <cstdint>
#include <functional>
#include <optional>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"
#include "hetra/detail/fft_kind.hpp"

namespace hetra {

/// Which direction divides by `n`; with `ortho` both divide by its root.
enum class FftNorm : std::uint8_t { backward, ortho, forward };

template <>
inline constexpr auto kNames<FftNorm> = std::to_array<Named<FftNorm>>({
    {"backward", FftNorm::backward},
    {"ortho", FftNorm::ortho},
    {"forward", FftNorm::forward},
});

/// Writes the unscaled transform of `n` points along the last axis of one contiguous array of the
/// host device into another.
using HostTransform =
    std::function<void(FftKind kind, const Array& input, const Array& output, std::int64_t n)>;

struct FftOptions {
  /// The last `lengths.size()` axes if left out, or else all.
  std::optional<Dims> axes = std::nullopt;
  /// The points along each axis, to which the input is cut or padded with zeros. By default, or
  /// for -1, as many as the input stands for.
  std::optional<Dims> lengths = std::nullopt;
  FftNorm norm = FftNorm::backward;
  /// If given, it replaces hetra's own transform wherever that would run on the host: on every
  /// device but those of CUDA, which use cuFFT.
  HostTransform on_host = nullptr;
};

namespace fft {

HETRA_API Array fftn(const Array& x, const FftOptions& options = {});
HETRA_API Array ifftn(const Array& x, const FftOptions& options = {});
/// Of real input. The last of the axes has only the terms that are not redundant.
HETRA_API Array rfftn(const Array& x, const FftOptions& options = {});
HETRA_API Array irfftn(const Array& x, const FftOptions& options = {});
/// Of half of a signal with Hermitian symmetry, whose transform is real.
HETRA_API Array hfftn(const Array& x, const FftOptions& options = {});
HETRA_API Array ihfftn(const Array& x, const FftOptions& options = {});

/// The frequencies of the terms of `fftn` and of `rfftn`, for `n` samples `spacing` apart.
HETRA_API Array fftfreq(std::int64_t n, double spacing = 1, const ArrayOptions& options = {});
HETRA_API Array rfftfreq(std::int64_t n, double spacing = 1, const ArrayOptions& options = {});

/// Rolls frequency zero to the middle of each axis, and back.
HETRA_API Array fftshift(const Array& x, const std::optional<Dims>& axes = {});
HETRA_API Array ifftshift(const Array& x, const std::optional<Dims>& axes = {});

}  // namespace fft
}  // namespace hetra
