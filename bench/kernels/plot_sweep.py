"""Draws the table that `sweep` prints, as an SVG file."""

import argparse
import csv

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

STYLES = {
    "thread": ("a thread a row", "#0072b2", "-", "o"),
    "warp": ("a team a row", "#e69f00", "-", "s"),
    "entry": ("equal shares", "#009e73", "-", "^"),
    "cusparse": ("cuSPARSE", "#888888", "-", "D"),
    "auto": ("automatic choice", "#000000", ":", "x"),
}
SLOWEST_SHOWN = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=argparse.FileType())
    parser.add_argument("picture")
    parser.add_argument("--gpu", required=True, help="its name, for the title")
    arguments = parser.parse_args()
    points = list(csv.DictReader(arguments.table, delimiter="\t"))
    rows = [int(point["rows"]) for point in points]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sweep"})
    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    for column, (label, colour, line, marker) in STYLES.items():
        times = [float(point[column]) for point in points]
        axes.plot(rows, times, label=label, color=colour, linestyle=line, marker=marker)
    axes.set_xscale("log")
    axes.set_yscale("log")
    axes.set_ylim(10, SLOWEST_SHOWN)
    axes.minorticks_off()
    axes.set_xticks(rows, [f"{count:,}" for count in rows], rotation=30)
    ticks = [10, 20, 30, 50, 100, SLOWEST_SHOWN]
    axes.set_yticks(ticks, [str(tick) for tick in ticks])
    axes.set_xlabel("rows")
    axes.set_ylabel("microseconds for one product")
    axes.set_title(f"{rows[-1]:,} entries in equal rows, on an {arguments.gpu}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(arguments.picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
