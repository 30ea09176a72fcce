"""Grow a Gray-Scott pattern: two chemicals that react, and diffuse at different rates.

This is a plain NumPy program. `python -m hetra run reaction_diffusion.py` runs it in hetra.
"""

import argparse
import time

import numpy as np

FEED, KILL = 0.03, 0.057
SHADES = " .:*#"


def laplacian(field: np.ndarray) -> np.ndarray:
    """Return how far each inner point lies below its four neighbours."""
    around = field[:-2, 1:-1] + field[2:, 1:-1] + field[1:-1, :-2] + field[1:-1, 2:]
    return around - 4 * field[1:-1, 1:-1]


def advance(now: np.ndarray, later: np.ndarray) -> None:
    """Take one step in time. Each argument has the concentrations of both chemicals."""
    u, v = now[:, 1:-1, 1:-1]
    reaction = u * v * v
    later[0, 1:-1, 1:-1] = u + 0.2 * laplacian(now[0]) - reaction + FEED * (1 - u)
    later[1, 1:-1, 1:-1] = v + 0.1 * laplacian(now[1]) + reaction - (FEED + KILL) * v


def simulate(side: int, steps: int) -> np.ndarray:
    """Return the second chemical's concentration, which starts as a drop in the middle."""
    offsets = np.arange(side) - side // 2
    drop = (np.abs(offsets[:, None]) < 8) & (np.abs(offsets) < 20)
    now = np.stack([np.where(drop, 0.5, 1.0), np.where(drop, 0.25, 0.0)])
    later = now.copy()
    for _ in range(steps):
        advance(now, later)
        now, later = later, now
    return now[1]


def draw(field: np.ndarray) -> None:
    """Print the middle of the field as text."""
    middle = len(field) // 2
    window = field[max(middle - 45, 0) : middle + 45 : 4, max(middle - 70, 0) : middle + 70 : 2]
    for row in np.minimum(window * 14, len(SHADES) - 1).astype(int).tolist():
        print("".join(SHADES[shade] for shade in row).rstrip())


def main() -> None:
    """Run the model, and report its result and its time."""
    parser = argparse.ArgumentParser(description="Grow a Gray-Scott pattern.")
    parser.add_argument("--side", type=int, default=512)
    parser.add_argument("--steps", type=int, default=2000)
    arguments = parser.parse_args()

    float(simulate(arguments.side, 4).mean())  # A GPU starts, and compiles its kernels.
    start = time.perf_counter()
    field = simulate(arguments.side, arguments.steps)
    mean = float(field.mean())
    seconds = time.perf_counter() - start
    draw(field)
    print(f"Mean concentration: {mean:.10f}")
    print(f"{arguments.steps} steps on {arguments.side} x {arguments.side} points: {seconds:.3f} s")


if __name__ == "__main__":
    main()
