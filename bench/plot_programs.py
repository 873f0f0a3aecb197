"""Draws the table of `programs.py gpu`, as an SVG file."""

import argparse
import csv

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=argparse.FileType())
    parser.add_argument("picture")
    parser.add_argument("--gpu", required=True, help="its name, for the title")
    arguments = parser.parse_args()
    rows = sorted(csv.DictReader(arguments.table, delimiter="\t"), key=lambda row: float(row["ratio"]))

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "programs"})
    figure, axes = plt.subplots(figsize=(8, 5.5), layout="constrained")
    for label, colour, beside_copy in (("CUDA for the same work", "#0072b2", False), ("a plain copy", "#e69f00", True)):
        places = [place for place, row in enumerate(rows) if (row["peer"] == "copy") == beside_copy]
        bars = axes.barh(places, [float(rows[place]["ratio"]) for place in places], color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set_yticks(range(len(rows)), [row["program"] if row["work"] == "spmv" else row["work"] for row in rows])
    axes.axvline(1, color="#000000", linewidth=0.8, linestyle=":", zorder=0)
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel("rate of the Fortran program, over that of its peer")
    axes.set_title(f"Plain Fortran on an {arguments.gpu}")
    axes.legend(title="the peer is", loc="lower right")
    figure.savefig(arguments.picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
