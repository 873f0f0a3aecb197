"""Draws a table that sweep.py printed, as an SVG file."""

import argparse
import csv

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

STYLES = {
    "gfortran": ("gfortran -O3", "#888888", "-", "D"),
    "cpu": ("forced onto threads", "#0072b2", "-", "o"),
    "gpu": ("forced onto the GPU", "#009e73", "-", "^"),
    "auto": ("auto", "#000000", ":", "x"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=argparse.FileType())
    parser.add_argument("picture")
    parser.add_argument("--title", required=True)
    parser.add_argument("--sizes", default="the program's arguments", help="the label of that axis")
    arguments = parser.parse_args()
    points = list(csv.DictReader(arguments.table, delimiter="\t"))

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "crossover"})
    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    sizes = [point["size"] for point in points]
    for column, (label, colour, line, marker) in STYLES.items():
        seconds = [float(point[column]) for point in points]
        axes.plot(sizes, seconds, label=label, color=colour, linestyle=line, marker=marker)
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.set_xlabel(arguments.sizes)
    axes.set_ylabel("seconds for the whole run")
    axes.set_title(arguments.title)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(arguments.picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
