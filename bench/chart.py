"""Draw the ratios of one or more races: `chart.py OUTPUT.svg FIGURES.json ...`."""

import collections
import json
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np

Race = dict[str, Any]

AHEAD, BEHIND = "#2a6f97", "#c8553d"


def _bars(axes: Any, race: Race, names: list[str]) -> None:
    """Draw a bar for each row, with the losses in another colour."""
    places = [-names.index(name) for name in race["rows"]]
    ratios = [row["ratio"] for row in race["rows"].values()]
    colours = [AHEAD if ratio >= 0.97 else BEHIND for ratio in ratios]
    axes.barh(places, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.set(xscale="log", xlim=(0.4, 25))
    axes.set_xticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])


def _strips(axes: Any, race: Race, chapters: list[str]) -> None:
    """Draw a dot for each cell and a bar at each chapter's mean, and name its worst cell."""
    ends = 0.03, 60
    cells = collections.defaultdict(dict)
    for name, cell in race["rows"].items():
        if cell["ratio"]:
            cells[cell["group"]][name.partition(": ")[2]] = cell["ratio"]
    rng = np.random.default_rng(0)
    for chapter, ratios in cells.items():
        place, x = -chapters.index(chapter), np.clip(list(ratios.values()), *ends)
        y = place + rng.uniform(-0.1, 0.3, len(x))
        axes.scatter(x, y, 3, np.where(x < 0.8, BEHIND, AHEAD), linewidths=0, rasterized=True)
        axes.vlines(statistics.geometric_mean(ratios.values()), place - 0.15, place + 0.35, "black")
        worst = min(ratios, key=ratios.__getitem__)
        if ratios[worst] < 0.8:
            axes.text(ends[0], place - 0.45, f"{ratios[worst]:.2f} {worst}", size=7, color=BEHIND)
    axes.set(xscale="log", xlim=(ends[0] / 1.1, ends[1] * 1.1), ylim=(0.35 - len(chapters), 0.6))
    axes.set_xticks([0.1, 0.3, 1, 3, 10, 30], ["0.1", "0.3", "1", "3", "10", "30"])


def draw(races: list[Race], path: Path) -> None:
    """Save a panel for each race."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    is_census = races[0].get("is_census")
    rows = [item for race in races for item in race["rows"].items()]
    names = list(dict.fromkeys(row["group"] if is_census else name for name, row in rows))
    names = sorted(names) if is_census else names
    panel, width, height = (_strips, 4.4, 0.42) if is_census else (_bars, 3.2, 0.22)
    figure = Figure(figsize=(2 + width * len(races), 1 + height * len(names)), layout="constrained")
    for axes, race in zip(
        figure.subplots(1, len(races), sharey=True, squeeze=False)[0], races, strict=True
    ):
        panel(axes, race, names)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(title=race["name"], xlabel="times as fast as the best peer")
        axes.set_yticks(range(0, -len(names), -1), names)
        axes.minorticks_off()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "hetra"}):
        figure.savefig(path, dpi=144, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    reports = [json.loads(Path(name).read_text()) for name in sys.argv[2:]]
    draw([race for report in reports for race in report.values()], Path(sys.argv[1]))
