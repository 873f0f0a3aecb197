"""Measures whole Fortran programs beside their peers, and prints a table.

`build` fills a folder that stands alone, so the other verbs can run on a machine with no Fortran compiler.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=x86-64-v3"]
# Sizes at which gfortran's build takes a few seconds.
CPU_ARGUMENTS = {
    "stream": "20000000 10",
    "moments": "20000000 10",
    "logistic": "50000 20000",
    "heat": "254 40",
    "shallow": "2048 20",
    "columns": "384 80 5",
    "nbody": "8192 6",
    "cg": "1024 150",
    "spmv-short-rows": "4194304 16777216 0 40",
    "spmv-long-rows": "4 16777216 0 40",
    "spmv-skewed": "1048576 16777216 1 40",
    "montecarlo": "20000000 5",
    "dense": "1536 5",
}


@dataclass
class Run:
    seconds: float
    rates: dict[str, tuple[float, str]]


def execute(command: list[str | Path], folder: Path, target: str = "auto") -> Run:
    start = time.perf_counter()
    variables = {**os.environ, "F90CUDA_TARGET": target}
    output = subprocess.run(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    lines = [line.removeprefix("rate ").split() for line in map(str.strip, output.splitlines())]
    return Run(seconds, {words[0]: (float(words[-2]), words[-1]) for words in lines if is_rate(words)})


def is_rate(words: list[str]) -> bool:
    return len(words) >= 3 and (words[-1].endswith("/s") or words[-1] == "us")


def medians(commands: list[tuple[list[str | Path], str]], folder: Path, repeats: int) -> list[Run]:
    """The commands take turns, so that a slow spell of the machine is shared out."""
    rounds = [[execute(command, folder, target) for command, target in commands] for _ in range(repeats)]
    return [
        Run(
            statistics.median(run.seconds for run in runs),
            {
                name: (statistics.median(run.rates[name][0] for run in runs), unit)
                for name, (_, unit) in runs[0].rates.items()
            },
        )
        for runs in zip(*rounds, strict=True)
    ]


def row(*cells: str | float) -> None:
    print(*(cell if isinstance(cell, str) else f"{cell:.4g}" for cell in cells), sep="\t", flush=True)


def build(options: argparse.Namespace) -> None:
    folder, compiler, suite = options.folder, options.compiler.resolve(), options.suite.resolve()
    if not (suite / "accept").exists():
        raise FileNotFoundError(f"the acceptance suite is not in '{suite}': name its folder with --suite")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([suite / "accept", "build", folder, "--compiler", compiler], check=True)
    execute(["gfortran", "-c", HERE / "overheads/elsewhere.f90"], folder)
    execute([compiler, *FLAGS, HERE / "overheads/overheads.f90", "elsewhere.o", "-o", "overheads"], folder)
    for file in (suite / "peers.cu", HERE / "overheads/peer.cu", Path(__file__)):
        shutil.copy(file, folder)


def peer(name: str, folder: Path, *libraries: str) -> Path:
    if not (folder / name).exists():
        execute(["nvcc", "-O3", "-arch=native", f"{name}.cu", "-o", name, *libraries], folder)
    return folder / name


def on_gpu(options: argparse.Namespace) -> None:
    folder = options.folder
    theirs = execute([peer("peers", folder, "-lcublas", "-lcusparse", "-lcurand")], folder).rates
    row("program", "work", "rate", "unit", "peer", "peer_rate", "ratio", "goal", "gpu_seconds", "auto_seconds")
    for name in options.names:
        case = json.loads((folder / f"{name}.json").read_text())
        command = [folder / name, *case["large"].split()]
        forced, auto = medians([(command, "gpu"), (command, "auto")], folder, options.repeats)
        for work, (rival, goal) in case["goals"].items():
            (rate, unit), other = forced.rates[work], theirs[rival][0]
            row(name, work, rate, unit, rival, other, rate / other, goal, forced.seconds, auto.seconds)


def overheads(options: argparse.Namespace) -> None:
    folder = options.folder
    ours, theirs = medians([([folder / "overheads"], "gpu"), ([peer("peer", folder)], "gpu")], folder, options.repeats)
    row("work", "f90cuda", "peer", "unit")
    for work, (figure, unit) in ours.rates.items():
        row(work, figure, theirs.rates[work][0], unit)


def on_cpu(options: argparse.Namespace) -> None:
    folder = options.folder
    row("program", "arguments", "gfortran_seconds", "f90cuda_seconds", "ratio")
    for name in options.names:
        arguments = CPU_ARGUMENTS[name]
        builds = [([folder / file, *arguments.split()], "auto") for file in (f"{name}.gfortran", name)]
        theirs, ours = medians(builds, folder, options.repeats)
        row(name, arguments, theirs.seconds, ours.seconds, theirs.seconds / ours.seconds)


def main() -> int:
    verbs = {"build": build, "gpu": on_gpu, "overheads": overheads, "cpu": on_cpu}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=verbs)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("names", nargs="*", default=list(CPU_ARGUMENTS), help="the programs to run (all)")
    parser.add_argument("--compiler", type=Path, default=HERE.parent / "build/bin/f90cuda")
    parser.add_argument("--suite", type=Path, default=HERE.parent / "../shared/acceptance")
    parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts")
    options = parser.parse_intermixed_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if unknown := set(options.names) - set(CPU_ARGUMENTS):
        parser.error(f"there is no program '{unknown.pop()}'")
    if options.verb == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    try:
        verbs[options.verb](options)
    except subprocess.CalledProcessError as error:
        sys.exit(f"programs.py: error: {shlex.join(map(str, error.cmd))} ended with status {error.returncode}")
    except OSError as error:
        sys.exit(f"programs.py: error: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
