#pragma once

// Discrete Fourier transforms. Their results have the precision of their input.

#include <cstdint>
#include <functional>
#include <optional>

#include "hetra/array.hpp"
#include "hetra/creation.hpp"
#include "hetra/detail/fft_kind.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra {

/// Which direction divides by `n`; with `ortho` both divide by its root.
enum class FftNorm : std::uint8_t { backward, ortho, forward };

/// The spelling of each FftNorm.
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

/// The axes, lengths and scaling of a transform along several axes.
struct FftOptions {
  /// The last `lengths.size()` axes if left out, or else all.
  OptionalDims axes = std::nullopt;
  /// The points along each axis, to which the input is cut or padded with zeros. By default, or
  /// for -1, as many as the input stands for.
  OptionalDims lengths = std::nullopt;
  /// Which direction is scaled.
  FftNorm norm = FftNorm::backward;
  /// If given, it replaces hetra's own transform wherever that would run on the host: on every
  /// device but those of CUDA, which use cuFFT.
  HostTransform on_host = nullptr;
};

/// Discrete Fourier transforms. Their results have the precision of their input.
namespace fft {

/// The transform along one axis, of the input cut or padded with zeros to `n` points.
HETRA_API Array fft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                    FftNorm norm = FftNorm::backward);
/// The inverse of `fft`.
HETRA_API Array ifft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                     FftNorm norm = FftNorm::backward);
/// The first `n / 2 + 1` terms of the transform of real input.
HETRA_API Array rfft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                     FftNorm norm = FftNorm::backward);
/// The inverse of `rfft`: `n` real points, by default an even number.
HETRA_API Array irfft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                      FftNorm norm = FftNorm::backward);
/// The real transform of a signal with Hermitian symmetry, given its first half.
HETRA_API Array hfft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                     FftNorm norm = FftNorm::backward);
/// The inverse of `hfft`.
HETRA_API Array ihfft(const Array& x, std::optional<std::int64_t> n = {}, std::int64_t axis = -1,
                      FftNorm norm = FftNorm::backward);

/// The transform along several axes.
HETRA_API Array fftn(const Array& x, const FftOptions& options = {});
/// The inverse of `fftn`.
HETRA_API Array ifftn(const Array& x, const FftOptions& options = {});
/// `fftn` of real input, without the redundant terms along the last of the axes.
HETRA_API Array rfftn(const Array& x, const FftOptions& options = {});
/// The inverse of `rfftn`.
HETRA_API Array irfftn(const Array& x, const FftOptions& options = {});
/// The real transform of a signal with Hermitian symmetry, given its first half.
HETRA_API Array hfftn(const Array& x, const FftOptions& options = {});
/// The inverse of `hfftn`.
HETRA_API Array ihfftn(const Array& x, const FftOptions& options = {});

/// The frequencies of the terms of `fft`, for `n` samples `spacing` apart.
HETRA_API Array fftfreq(std::int64_t n, double spacing = 1, const ArrayOptions& options = {});
/// The frequencies of the terms of `rfft`, for `n` samples `spacing` apart.
HETRA_API Array rfftfreq(std::int64_t n, double spacing = 1, const ArrayOptions& options = {});

/// Rolls frequency zero to the middle of these axes, or of all.
HETRA_API Array fftshift(const Array& x, const std::optional<Dims>& axes = {});
/// The inverse of `fftshift`.
HETRA_API Array ifftshift(const Array& x, const std::optional<Dims>& axes = {});

}  // namespace fft
}  // namespace hetra
