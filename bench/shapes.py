"""Holds f90cuda's default target against gfortran, on programs whose shapes make it easy to lose.

`build` fills a folder that stands alone, so `run` also works on a machine with no Fortran compiler.
"""

import argparse
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMPILERS = ("gfortran", "f90cuda")
TOLERANCE = 1e-7
# Each program reads a size and a number of steps. With these, gfortran's build takes about a second.
INPUTS = {
    "narrow_loops": (2000, 120000),
    "line_solver": (64, 60),
    "batches": (65536, 800),
    "column_blocks": (512, 20),
    "all_pairs": (16, 10),
    "linked_cells": (28, 24),
    "short_run": (50000000, 2),
    "early_exits": (12, 1000000),
    "small_routines": (4, 30000000),
    "dense_lu": (2000, 1),
    "sweeps": (300, 2000),
    "mesh_sums": (1400, 30),
}


@dataclass
class Run:
    seconds: float
    output: str | None  # None if it was stopped.


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def build(options: argparse.Namespace) -> bool:
    options.folder.mkdir(parents=True, exist_ok=True)
    compilers = (os.environ.get("F90CUDA_FC", "gfortran"), str(options.compiler.resolve()))
    flags = shlex.split(options.flags)
    for name in options.names:
        # The main program comes last, after the modules that it uses.
        sources = sorted((HERE / "shapes" / name).glob("*.f*"), key=lambda source: source.stem == "main")
        for label, compiler in zip(COMPILERS, compilers, strict=True):
            command = [compiler, *flags, *map(str, sources), "-o", str(options.folder / f"{name}.{label}")]
            with tempfile.TemporaryDirectory() as scratch:
                subprocess.run(command, cwd=scratch, check=True)
    version = output_of(compilers[0], "-dumpfullversion").strip()
    (options.folder / "built.txt").write_text(f"gfortran {version}, {shlex.join(flags)}")
    shutil.copy(__file__, options.folder)
    return True


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    parts = [model[1] if model else "an unnamed processor", f"{len(os.sched_getaffinity(0))} cores"]
    parts += [
        f"{name}={os.environ[name]}" for name in ("OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES") if name in os.environ
    ]
    try:
        gpus = output_of("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()
    except (OSError, subprocess.CalledProcessError):
        gpus = []
    return ", ".join(parts + (gpus or ["no GPU"]))


def execute(program: Path, text: str, limit: float | None) -> Run:
    variables = {**os.environ, "F90CUDA_TARGET": "auto"}
    start = time.perf_counter()
    try:
        done = subprocess.run(
            [program], input=text, env=variables, stdout=subprocess.PIPE, text=True, timeout=limit, check=True
        )
    except subprocess.TimeoutExpired:
        return Run(time.perf_counter() - start, None)
    return Run(time.perf_counter() - start, done.stdout)


def agree(expected: str, actual: str) -> bool:
    """The programs print only numbers. Integers must be equal."""
    pairs = zip_longest(expected.split(), actual.split(), fillvalue="nan")
    return all(math.isclose(float(want), float(got), rel_tol=TOLERANCE * ("." in want)) for want, got in pairs)


def measure(name: str, options: argparse.Namespace) -> tuple[float, float, str]:
    """The best times of the two builds, and a verdict. They take turns, so that a slow spell is shared out."""
    size, steps = INPUTS[name]
    text = f"{size} {math.ceil(steps * options.scale)}\n"
    theirs = ours = math.inf
    for _ in range(options.repeats):
        reference = execute(options.folder / f"{name}.gfortran", text, None)
        run = execute(options.folder / f"{name}.f90cuda", text, options.patience)
        theirs, ours = min(theirs, reference.seconds), min(ours, run.seconds)
        if run.output is None:
            return theirs, run.seconds, "stopped"
        if not agree(reference.output or "", run.output):
            return theirs, ours, "wrong"
    return theirs, ours, "ok" if ours <= options.ratio * theirs + options.allowance else "slower"


def run(options: argparse.Namespace) -> bool:
    print(f"# {hardware()}; {(options.folder / 'built.txt').read_text()}; the best of {options.repeats}")
    print("program", "gfortran_seconds", "f90cuda_seconds", "ratio", "verdict", sep="\t", flush=True)
    verdicts = []
    for name in options.names:
        theirs, ours, verdict = measure(name, options)
        print(name, *(f"{figure:.3f}" for figure in (theirs, ours, ours / theirs)), verdict, sep="\t", flush=True)
        verdicts.append(verdict)
    return set(verdicts) == {"ok"}


def main() -> int:
    verbs = {"build": build, "run": run}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=verbs)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("names", nargs="*", default=list(INPUTS), help=f"of {', '.join(INPUTS)} (all)")
    parser.add_argument("--compiler", type=Path, default=HERE.parent / "build/bin/f90cuda")
    parser.add_argument("--flags", default="-O3", help="for both compilers, as in --flags=-O2 (-O3)")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts (3)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the steps (1)")
    parser.add_argument("--ratio", type=float, default=1.03, help="f90cuda may take this times gfortran's time (1.03)")
    parser.add_argument("--allowance", type=float, default=0.02, help="and this many seconds more (0.02)")
    parser.add_argument("--patience", type=float, default=30, help="the seconds after which its run is stopped (30)")
    options = parser.parse_intermixed_args()
    if options.repeats < 1 or not 0 < options.scale < math.inf:
        parser.error("--repeats and --scale must be positive")
    if unknown := set(options.names) - set(INPUTS):
        parser.error(f"there is no program '{unknown.pop()}'")
    try:
        return 0 if verbs[options.verb](options) else 1
    except subprocess.CalledProcessError as error:
        sys.exit(f"shapes.py: error: {shlex.join(map(str, error.cmd))} ended with status {error.returncode}")
    except OSError as error:
        sys.exit(f"shapes.py: error: {error}")


if __name__ == "__main__":
    sys.exit(main())
