"""Scan a phantom with simulated X-rays, and reconstruct it by filtered back-projection.

This is plain NumPy. `python -m hetra run examples/tomography.py` runs it on the best device.
"""

import argparse

import numpy as np

# Each ellipse of the phantom: density, half-axes, centre, and tilt in degrees.
ELLIPSES = np.array(
    [
        [1.0, 0.70, 0.90, 0.00, 0.00, 0],
        [-0.7, 0.64, 0.84, 0.00, -0.01, 0],
        [-0.2, 0.12, 0.30, 0.24, 0.02, -20],
        [-0.2, 0.15, 0.38, -0.23, 0.02, 15],
        [0.2, 0.20, 0.22, 0.02, 0.42, 0],
        [0.3, 0.05, 0.04, -0.06, -0.58, 30],
    ]
)


def phantom(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the true density at these points."""
    image = np.zeros(np.broadcast_shapes(x.shape, y.shape))
    for density, a, b, x0, y0, tilt in ELLIPSES:
        turned = (x - x0 + 1j * (y - y0)) * np.exp(-1j * np.deg2rad(tilt))
        image[np.hypot(turned.real / a, turned.imag / b) <= 1] += density
    return image


def scan(angles: np.ndarray, offsets: np.ndarray, photons: float) -> np.ndarray:
    """Return the absorption along each ray, with the noise of counting photons."""
    density, a, b, x0, y0, tilt = ELLIPSES.T[:, :, np.newaxis, np.newaxis]
    angle = angles[:, np.newaxis]
    turn = angle - np.deg2rad(tilt)
    reach = (a * np.cos(turn)) ** 2 + (b * np.sin(turn)) ** 2
    miss = offsets - x0 * np.cos(angle) - y0 * np.sin(angle)
    chords = 2 * a * b * np.sqrt(np.clip(reach - miss**2, 0, None)) / reach
    counts = np.random.default_rng(2).poisson(photons * np.exp(-np.sum(density * chords, axis=0)))
    return -np.log(np.maximum(counts, 1) / photons)


def sharpen(sinogram: np.ndarray, spacing: float) -> np.ndarray:
    """Apply the ramp filter to each projection, rolled off to hold the noise down."""
    width = sinogram.shape[1]
    padded = np.pad(sinogram, ((0, 0), (0, 3 * width)))
    frequencies = np.fft.rfftfreq(4 * width, spacing)
    ramp = frequencies * np.sinc(frequencies * spacing)
    return np.fft.irfft(np.fft.rfft(padded) * ramp)[:, :width]


def main() -> None:
    """Scan, reconstruct, and compare the result with the truth."""
    parser = argparse.ArgumentParser(description="Reconstruct a simulated CT scan.")
    parser.add_argument("--pixels", type=int, default=512, help="along each side")
    parser.add_argument("--angles", type=int, default=360)
    parser.add_argument("--output", help="an .npy file for the image")
    arguments = parser.parse_args()

    angles = np.linspace(0, np.pi, arguments.angles, endpoint=False)
    offsets, spacing = np.linspace(-1, 1, arguments.pixels, retstep=True)
    x, y = np.meshgrid(offsets, offsets, sparse=True)
    projections = sharpen(scan(angles, offsets, photons=1e5), spacing)
    image = np.zeros((arguments.pixels, arguments.pixels))
    for angle, projection in zip(angles, projections, strict=True):
        image += np.interp(x * np.cos(angle) + y * np.sin(angle), offsets, projection, 0, 0)
    image *= np.pi / len(angles)

    truth, inside = phantom(x, y), np.hypot(x, y) < 0.98
    print(f"median error {np.median(np.abs(image - truth)[inside]):.4f}")
    print(f"correlation with the truth {np.corrcoef(image[inside], truth[inside])[0, 1]:.4f}")
    tissues, labels = np.unique(truth[inside].round(2), return_inverse=True)
    means = np.bincount(labels, image[inside]) / np.bincount(labels)
    for tissue, mean in zip(tissues, means, strict=True):
        print(f"density {tissue:.2f} is seen as {mean:.3f}")
    if arguments.output:
        np.save(arguments.output, image)


if __name__ == "__main__":
    main()
