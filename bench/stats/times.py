#!/usr/bin/env python3
"""Times f90cuda-stats on generated text: its targets over a range of sizes, and beside datamash or pyarrow."""

import argparse
import importlib
import json
import math
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

STATISTICS = ("maximum", "minimum", "mean", "variance", "std_dev")


def write_values(path: Path, count: int, spelling: str) -> None:
    """Repeats a block of up to a million values, which is more than a branch predictor can learn."""
    generator = random.Random(1)
    length = min(count, 1_000_000)
    block = "".join(f"{generator.uniform(0, 50_000):{spelling}}\n" for _ in range(length))
    with path.open("w") as file:
        for _ in range(count // length):
            file.write(block)


def run_tool(tool: str, path: Path) -> list[float]:
    result = json.loads(subprocess.check_output([tool, "--json", path]))
    return [result[name] for name in STATISTICS]


def run_datamash(path: Path) -> list[float]:
    operations = [word for name in ("max", "min", "mean", "svar", "sstdev") for word in (name, "1")]
    with path.open() as file:
        return [float(word) for word in subprocess.check_output(["datamash", *operations], stdin=file).split()]


def run_pyarrow(path: Path) -> list[float]:
    csv, compute = importlib.import_module("pyarrow.csv"), importlib.import_module("pyarrow.compute")
    values = csv.read_csv(path, csv.ReadOptions(column_names=["x"]))["x"]
    extremes = compute.min_max(values).as_py()
    variance = compute.variance(values, ddof=1).as_py()
    return [extremes["max"], extremes["min"], compute.mean(values).as_py(), variance, math.sqrt(variance)]


def processor_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def best_times(step: Callable[[], list[float]], runs: int) -> tuple[float, float, list[float]]:
    """The least wall time, the least processor time, and the result."""
    walls, processors = [], []
    for _ in range(runs):
        wall, processor = time.perf_counter(), processor_seconds()
        result = step()
        walls.append(time.perf_counter() - wall)
        processors.append(processor_seconds() - processor)
    return min(walls), min(processors), result


def race(tool: str, rival: str, path: Path, runs: int) -> None:
    run_rival = run_datamash if rival == "datamash" else run_pyarrow
    wall, processor, ours = best_times(partial(run_tool, tool, path), runs)
    rival_wall, rival_processor, theirs = best_times(partial(run_rival, path), runs)
    if not all(math.isclose(one, other, rel_tol=1e-11) for one, other in zip(ours, theirs, strict=True)):
        raise SystemExit(f"the results differ: {ours} and {theirs}")
    print(
        f"{path.stat().st_size / 1e6:.0f} MB: f90cuda-stats {wall:.3f} s (CPU {processor:.3f} s), "
        f"{rival} {rival_wall:.3f} s (CPU {rival_processor:.3f} s): {rival_wall / wall:.1f} times as fast"
    )


def compare_targets(tool: str, path: Path, count: int, runs: int) -> None:
    reports = [json.loads(subprocess.check_output([tool, "--json", "--compare", path])) for _ in range(runs)]
    for results in zip(*(report["compare"] for report in reports), strict=True):
        best = min(results, key=lambda result: result["seconds"]["total"])
        times = "  ".join(f"{name} {1e3 * seconds:9.3f}" for name, seconds in best["seconds"].items())
        print(f"{count:>10} {best['target']:6} ms: {times}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="the path of f90cuda-stats")
    parser.add_argument("powers", type=int, nargs="+", help="the numbers of values, as powers of ten")
    parser.add_argument("--rival", choices=["datamash", "pyarrow"], help="time this on the last size")
    parser.add_argument("--spelling", default=".3f", help="the values' format, as Python writes it")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the best of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "values.txt")
        for power in arguments.powers:
            write_values(path, 10**power, arguments.spelling)
            compare_targets(arguments.tool, path, 10**power, arguments.runs)
        if arguments.rival:
            race(arguments.tool, arguments.rival, path, arguments.runs)


if __name__ == "__main__":
    main()
