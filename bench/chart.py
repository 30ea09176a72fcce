"""Draw the ratios of one or more races: `chart.py OUTPUT.svg FIGURES.json ...`."""

import json
import sys
from pathlib import Path
from typing import Any


def draw(races: list[dict[str, Any]], path: Path) -> None:
    """Save a panel of bars for each race, with the losses in another colour."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    names = list(dict.fromkeys(name for race in races for name in race["rows"]))
    figure = Figure(figsize=(2 + 3.2 * len(races), 1 + 0.22 * len(names)), layout="constrained")
    for axes, race in zip(
        figure.subplots(1, len(races), sharey=True, squeeze=False)[0], races, strict=True
    ):
        places = [-names.index(name) for name in race["rows"]]
        ratios = [row["ratio"] for row in race["rows"].values()]
        colours = ["#2a6f97" if ratio >= 0.97 else "#c8553d" for ratio in ratios]
        axes.barh(places, [ratio - 1 for ratio in ratios], left=1, color=colours)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(
            xscale="log",
            xlim=(0.4, 25),
            title=race["name"],
            xlabel="times as fast as the best peer",
        )
        axes.set_xticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])
        axes.set_yticks(range(0, -len(names), -1), names)
        axes.minorticks_off()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "hetra"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    reports = [json.loads(Path(name).read_text()) for name in sys.argv[2:]]
    draw([race for report in reports for race in report.values()], Path(sys.argv[1]))
