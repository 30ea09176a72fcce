"""Reduce a photograph to a few colours with k-means, on each device.

`kmeans` takes `xp`, the array namespace, so the same code runs in NumPy and, fused, in hetra.
Needs Pillow, and scikit-learn for the default photograph.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

import hetra
import hetra.tensor as ht

# NumPy holds a few arrays of colours x pixels, so a large photograph goes in pieces.
PIECE = 2**20


def nearest(xp: Any, pixels: Any, centres: Any) -> Any:
    """Return the index of the nearest of `centres` (3 x k) for each of `pixels` (3 x n)."""
    distances = (pixels[0] - centres[0, :, None]) ** 2
    for channel in (1, 2):
        distances += (pixels[channel] - centres[channel, :, None]) ** 2
    return xp.argmin(distances, axis=0)


def tally(xp: Any, pixels: Any, centres: Any) -> tuple[Any, Any]:
    """Return the sum (3 x k) and the number (k) of the pixels that are nearest each centre."""
    clusters = xp.arange(centres.shape[1], device=pixels.device)
    members = nearest(xp, pixels, centres) == clusters[:, None]
    totals = xp.sum(members * pixels[:, None, :], axis=2)
    return totals, xp.sum(members, axis=1, dtype=pixels.dtype)


def kmeans(
    xp: Any, pixels: Any, centres: Any, rounds: int, progress: Callable[[int], None]
) -> tuple[Any, list[Any]]:
    """Run Lloyd's algorithm. Return the centres, and the labels of each piece of the pixels."""
    fuse = ht.fuse if xp is ht else lambda function: function
    pieces = [pixels[:, start : start + PIECE] for start in range(0, pixels.shape[1], PIECE)]
    for done in range(rounds):
        tallies = [fuse(tally)(xp, piece, centres) for piece in pieces]
        totals, counts = (sum(parts) for parts in zip(*tallies, strict=True))
        centres = xp.where(counts > 0, totals / xp.maximum(counts, 1), centres)
        progress(done + 1)
    return centres, [fuse(nearest)(xp, piece, centres) for piece in pieces]


def paint(xp: Any, name: str, pixels: Any, centres: Any, rounds: int) -> tuple[np.ndarray, float]:
    """Return each pixel's new colour (n x 3) and the seconds that finding them took."""

    def progress(done: int) -> None:
        if sys.stdout.isatty():
            print(f"\r{name:<14} [{'#' * done:<{rounds}}]", end="", flush=True)
        else:
            print(f"{name:<14} " if done == 1 else "", end=".", flush=True)

    download = ht.asnumpy if xp is ht else np.asarray
    for _ in range(2):  # These compile the kernels, and the download waits for their work.
        download(kmeans(xp, pixels, centres, 1, lambda done: None)[1][-1])
    start = time.perf_counter()
    centres, labels = kmeans(xp, pixels, centres, rounds, progress)
    palette, indices = download(centres).T, np.concatenate([download(part) for part in labels])
    elapsed = time.perf_counter() - start
    return palette[indices], elapsed


def load_photograph(path: Path | None) -> np.ndarray:
    """Return a picture as height x width x 3 bytes."""
    if path is None:
        from sklearn.datasets import load_sample_image

        return load_sample_image("china.jpg")
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):  # Converting would clip these, not scale them.
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return np.asarray(upright.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        sys.exit(f"cannot read {path}: {error}; give a picture, such as a JPEG or PNG file")


def main() -> None:
    """Run k-means in NumPy and on each device, compare the pictures, and save them."""
    parser = argparse.ArgumentParser(description="Reduce a photograph's colours on each device.")
    parser.add_argument("image", nargs="?", type=Path, help="default: scikit-learn's sample")
    parser.add_argument("--device", help="a filter string such as 'gpu' (default: every device)")
    parser.add_argument("--colours", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--output", type=Path, default=Path(), help="the folder for the pictures")
    arguments = parser.parse_args()
    if min(arguments.colours, arguments.rounds) < 1:
        parser.error("--colours and --rounds must be at least 1")

    photograph = load_photograph(arguments.image)
    pixels = np.ascontiguousarray(photograph.reshape(-1, 3).T, dtype=np.float32)
    chosen = np.random.default_rng(0).integers(pixels.shape[1], size=arguments.colours)
    centres = np.ascontiguousarray(pixels[:, chosen])
    height, width, _ = photograph.shape
    print(f"{width} x {height} pixels, {arguments.colours} colours, {arguments.rounds} rounds")

    expected, numpy_time = paint(np, "NumPy", pixels, centres, arguments.rounds)
    print(f" {numpy_time * 1e3:7.1f} ms")
    arguments.output.mkdir(parents=True, exist_ok=True)
    for device in [hetra.SyclDevice(arguments.device)] if arguments.device else hetra.get_devices():
        if not device.has_aspect_usm_device_allocations:
            print(f"{device.filter_string:<14} cannot hold arrays: its driver has no USM or SVM")
            continue
        name = device.filter_string
        inputs = ht.asarray(pixels, device=device), ht.asarray(centres, device=device)
        colours, elapsed = paint(ht, name, *inputs, arguments.rounds)
        # Sums round differently, which can move a pixel that is halfway between two colours.
        agreement = np.mean(np.abs(colours - expected).max(axis=1) < 0.5)
        if agreement < 0.995:
            sys.exit(f"\nonly {agreement:.2%} of the pixels agree with NumPy's")
        path = arguments.output / f"kmeans-{name.replace(':', '-')}.png"
        Image.fromarray(colours.round().astype(np.uint8).reshape(photograph.shape)).save(path)
        print(
            f" {elapsed * 1e3:7.1f} ms, {numpy_time / elapsed:.1f}x NumPy's speed;"
            f" {agreement:.2%} of pixels agree; saved {path}"
        )


if __name__ == "__main__":
    main()
