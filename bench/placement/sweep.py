"""Runs a program at several sizes under each target, and holds `auto` to its goals."""

import argparse
import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FORCED = ["serial", "cpu", "gpu"]
COLUMNS = ["gfortran", "auto", *FORCED]
LONG_REGION = 100e-6
SHORT_RUN = 0.1


class RunFailed(Exception):
    pass


def run(command: list[str], target: str, timeout: float | None = None, profile: str = "0") -> str:
    """Returns what the program wrote to stderr."""
    variables = {**os.environ, "F90CUDA_TARGET": target, "F90CUDA_PROFILE": profile}
    result = subprocess.run(
        command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=timeout
    )
    if result.returncode != 0:
        raise RunFailed(f"{shlex.join(command)} ended with status {result.returncode}: {result.stderr.strip()}")
    return result.stderr


def seconds_once(command: list[str], target: str, timeout: float) -> float:
    start = time.perf_counter()
    try:
        run(command, target, timeout)
    except subprocess.TimeoutExpired:
        return math.inf
    return time.perf_counter() - start


def best_times(options: argparse.Namespace, arguments: list[str]) -> dict[str, float]:
    """The columns take turns, so that a slow spell of the machine is shared out."""
    times: dict[str, list[float]] = {column: [] for column in COLUMNS if column != "gpu" or not options.no_gpu}
    for _ in range(options.repeats):
        for column, seconds in times.items():
            if sum(seconds) > options.enough:
                continue
            program, target = (options.reference, "auto") if column == "gfortran" else (options.program, column)
            seconds.append(seconds_once([program, *arguments], target, options.timeout))
    return {column: min(seconds) for column, seconds in times.items()}


def predictions(command: list[str], target: str) -> str:
    """Of the regions whose runs are long, how many were predicted within a factor of 2."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.json")
        run(command, target, profile=str(path))
        regions = json.loads(path.read_text())["regions"]
    ratios = [
        region["predicted_seconds"] / region["seconds"]
        for region in regions
        if region["seconds"] > LONG_REGION * region["runs"][target]
    ]
    return f"{sum(0.5 <= ratio <= 2 for ratio in ratios)}/{len(ratios)}"


def misses(times: dict[str, float]) -> list[str]:
    found = []
    if times["auto"] == math.inf:
        found.append("timed out")
    if times["auto"] > 1.15 * min(times.get(target, math.inf) for target in FORCED) + 0.5:
        found.append("slower than a forced target")
    if times["auto"] > 1.05 * times["gfortran"] + 0.002:
        found.append("slower than gfortran")
    return found


def time_row(options: argparse.Namespace, arguments: list[str]) -> tuple[list[str], list[str]]:
    times = best_times(options, arguments)
    target = "cpu" if options.no_gpu else "gpu"
    is_long = times["gfortran"] > SHORT_RUN and times[target] < math.inf
    predicted = predictions([options.program, *arguments], target) if is_long else "-"
    return [f"{times.get(column, math.nan):.4f}" for column in COLUMNS] + [predicted], misses(times)


def instructions(command: list[str]) -> int:
    report = run(["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *command], "auto")
    count = re.search(r"Collected : (\d+)", report)
    if not count:
        raise RunFailed(f"callgrind gave no count: {report.strip()}")
    return int(count[1])


def instruction_row(options: argparse.Namespace, arguments: list[str]) -> tuple[list[str], list[str]]:
    reference, auto = (instructions([program, *arguments]) for program in (options.reference, options.program))
    found = ["more instructions than gfortran"] if auto > 1.05 * reference else []
    return [str(reference), str(auto), f"{auto / reference - 1:+.1%}"], found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="built by f90cuda")
    parser.add_argument("reference", type=os.path.abspath, help="the same, built by gfortran")
    parser.add_argument("sizes", nargs="+", help="the program's arguments at each size, as in '64 1000'")
    parser.add_argument("--no-gpu", action="store_true", help="leave out the gpu target")
    parser.add_argument("--instructions", action="store_true", help="count instructions with callgrind instead")
    parser.add_argument("--repeats", type=int, default=7, help="the best of this many runs counts")
    parser.add_argument("--enough", type=float, default=5, help="seconds after which a target is not repeated")
    parser.add_argument("--timeout", type=float, default=30, help="seconds after which a run counts as endless")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    headings = ["gfortran", "auto", "extra"] if options.instructions else [*COLUMNS, "predicted"]
    print("size", *headings, "verdict", sep="\t", flush=True)
    missed = False
    for size in options.sizes:
        try:
            cells, found = (instruction_row if options.instructions else time_row)(options, shlex.split(size))
        except (RunFailed, OSError) as error:
            print(f"sweep.py: error: {error}", file=sys.stderr)
            return 2
        print(size, *cells, ", ".join(found) or "ok", sep="\t", flush=True)
        missed |= bool(found)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
