"""Measures whole Fortran programs beside their peers, and prints a table.

`build` fills a folder that stands alone, so the other verbs can run on a machine with no Fortran compiler.
"""

import argparse
import math
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=x86-64-v3"]


@dataclass(frozen=True)
class Program:
    sources: str  # In bench/programs, in the order of compilation.
    cpu_arguments: str  # With these, gfortran's build takes a few seconds.
    gpu_arguments: str  # The sizes of peers.cu.
    peers: dict[str, str]  # For each rate that it prints, the line of peers.cu that it is held against.
    tolerance: float = 1e-7


PROGRAMS = {
    "stream": Program(
        "harness.f90 stream.f90",
        "20000000 10",
        "268435399 200",
        {"triad-array": "triad", "triad-do": "triad", "triad-concurrent": "triad", "dot": "dot", "norm": "norm"},
    ),
    "moments": Program("harness.f90 moments.f90", "20000000 10", "268435399 200", {"moments": "moments"}),
    "logistic": Program("harness.f90 logistic.f90", "50000 20000", "34603008 20000", {"logistic": "logistic"}, 1e-5),
    "heat": Program("harness.f90 heat.f90", "254 40", "510 200", {"stencil": "stencil"}),
    "shallow": Program("shallow/main.f shallow/step.f shallow/wrap.f", "2048 20", "4096 1000", {"waves": "copy"}),
    "columns": Program("harness.f90 columns.f90", "384 80 5", "1024 80 50", {"columns": "copy"}),
    "nbody": Program("harness.f90 nbody.f90", "8192 6", "131072 10", {"pairs": "pairs"}),
    "cg": Program("harness.f90 cg/sparse.f90 cg/solver.f90 cg/main.f90", "1024 150", "4096 500", {"cg": "cg"}),
    "spmv-short-rows": Program(
        "harness.f90 spmv.f90", "4194304 16777216 0 40", "16777216 67108864 0 200", {"spmv": "spmv-short-rows"}
    ),
    "spmv-long-rows": Program(
        "harness.f90 spmv.f90", "4 16777216 0 40", "4 67108864 0 200", {"spmv": "spmv-long-rows"}
    ),
    "spmv-skewed": Program(
        "harness.f90 spmv.f90", "1048576 16777216 1 40", "4194304 67108864 1 200", {"spmv": "spmv-skewed"}
    ),
    "montecarlo": Program(
        "harness.f90 montecarlo.f90", "20000000 5", "268435399 100", {"random": "random", "histogram": "histogram"}
    ),
    "dense": Program("harness.f90 dense.f90", "1536 5", "8192 20", {"shifts": "copy", "matmul": "matmul"}),
}
GPU_COLUMNS = ["program", "work", "rate", "unit", "peer", "peer_rate", "ratio", "gpu_seconds", "auto_seconds"]

Rates = dict[str, tuple[float, str]]


class WrongResult(Exception):
    """Two runs of one program disagree, so their times mean nothing."""


@dataclass
class Run:
    seconds: float
    rates: Rates
    results: list[str]  # The words of its other lines.


def execute(command: Sequence[str | Path], folder: Path, target: str = "auto") -> Run:
    start = time.perf_counter()
    variables = {**os.environ, "F90CUDA_TARGET": target}
    output = subprocess.run(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    lines = [line.removeprefix("rate ").split() for line in map(str.strip, output.splitlines())]
    rates = {words[0]: (float(words[-2]), words[-1]) for words in lines if is_rate(words)}
    return Run(seconds, rates, [word for words in lines if not is_rate(words) for word in words])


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
            runs[0].results,
        )
        for runs in zip(*rounds, strict=True)
    ]


def row(*cells: str | float) -> None:
    print(*(cell if isinstance(cell, str) else f"{cell:.4g}" for cell in cells), sep="\t", flush=True)


def same_word(expected: str, actual: str, tolerance: float) -> bool:
    try:
        return expected == actual or (
            "." in expected and math.isclose(float(expected), float(actual), rel_tol=tolerance)
        )
    except ValueError:
        return False


def check_results(name: str, expected: Run, actual: Run) -> None:
    for want, got in zip_longest(expected.results, actual.results, fillvalue="nothing"):
        if not same_word(want, got, PROGRAMS[name].tolerance):
            raise WrongResult(f"{name} printed {got} in place of {want}")


def compile_program(compiler: str | Path, sources: list[Path], program: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        execute([compiler, *FLAGS, *sources, "-o", program], Path(scratch))


def build(options: argparse.Namespace) -> None:
    folder, compiler = options.folder, options.compiler.resolve()
    gfortran = os.environ.get("F90CUDA_FC", "gfortran")
    folder.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        sources = [HERE / "programs" / source for source in PROGRAMS[name].sources.split()]
        compile_program(gfortran, sources, folder / f"{name}.gfortran")
        compile_program(compiler, sources, folder / name)
    execute([gfortran, "-c", HERE / "overheads/elsewhere.f90"], folder)
    compile_program(compiler, [HERE / "overheads/overheads.f90", folder / "elsewhere.o"], folder / "overheads")
    for file in (HERE / "programs/peers.cu", HERE / "overheads/peer.cu", Path(__file__)):
        shutil.copy(file, folder)
    for built_earlier in ("peers", "peer"):
        (folder / built_earlier).unlink(missing_ok=True)


def peer(name: str, folder: Path, *libraries: str) -> Path:
    if not (folder / name).exists():
        execute(["nvcc", "-O3", "-arch=native", f"{name}.cu", "-o", name, *libraries], folder)
    return folder / name


def beside_peers(name: str, peers: Rates, folder: Path, repeats: int) -> None:
    program = PROGRAMS[name]
    command: list[str | Path] = [folder / name, *program.gpu_arguments.split()]
    forced, auto = medians([(command, "gpu"), (command, "auto")], folder, repeats)
    # gfortran's build would take minutes at these sizes.
    check_results(name, forced, auto)
    for work, rival in program.peers.items():
        (rate, unit), other = forced.rates[work], peers[rival][0]
        row(name, work, rate, unit, rival, other, rate / other, forced.seconds, auto.seconds)


def on_gpu(options: argparse.Namespace) -> None:
    folder = options.folder
    peers = execute([peer("peers", folder, "-lcublas", "-lcusparse", "-lcurand")], folder).rates
    row(*GPU_COLUMNS)
    for name in options.names:
        beside_peers(name, peers, folder, options.repeats)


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
        arguments = PROGRAMS[name].cpu_arguments
        builds = [([folder / file, *arguments.split()], "auto") for file in (f"{name}.gfortran", name)]
        theirs, ours = medians(builds, folder, options.repeats)
        check_results(name, theirs, ours)
        row(name, arguments, theirs.seconds, ours.seconds, theirs.seconds / ours.seconds)


def main() -> int:
    verbs = {"build": build, "gpu": on_gpu, "overheads": overheads, "cpu": on_cpu}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=verbs)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("names", nargs="*", default=list(PROGRAMS), help="the programs to take (all)")
    parser.add_argument("--compiler", type=Path, default=HERE.parent / "build/bin/f90cuda")
    parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts")
    options = parser.parse_intermixed_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if unknown := set(options.names) - set(PROGRAMS):
        parser.error(f"there is no program '{unknown.pop()}'")
    if options.verb == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    try:
        verbs[options.verb](options)
    except subprocess.CalledProcessError as error:
        sys.exit(f"programs.py: error: {shlex.join(map(str, error.cmd))} ended with status {error.returncode}")
    except (OSError, WrongResult) as error:
        sys.exit(f"programs.py: error: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
