#!/usr/bin/env python3
"""Generate Fortran programs from seeds, and hold f90cuda's builds of them against gfortran's.

Each program is made of independent cases. One that fails is left in a folder named after its seed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cases
import reducer
from program import Case
from trial import FLAGS, LIBRARIES, Builder, Failure, trial, write_sources


def attempt(program: list[Case], builder: Builder) -> int | Failure:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return trial(program, builder, Path(scratch))
        except Failure as failure:
            return failure


def keep(program: list[Case], failure: Failure, builder: Builder, folder: Path, shrink: bool) -> None:
    def fails(smaller: list[Case]) -> bool:
        outcome = attempt(smaller, builder)
        return isinstance(outcome, Failure) and outcome.kind == failure.kind

    write_sources(program, builder, folder)
    (folder / "failure.txt").write_text(f"{failure.kind}\n{failure.details}\n")
    if shrink:
        write_sources(reducer.reduce(program, failure.case, fails), builder, folder / "reduced")


def export(program: list[Case], name: str, builder: Builder, folder: Path) -> int:
    compare = Path(__file__).parent.parent / "lit" / "compare.py"
    with tempfile.TemporaryDirectory() as scratch:
        *others, main = (Path(scratch, file) for file in write_sources(program, builder, Path(scratch)))
        # None is given as foreign: compare.py would compile it before the library's module, which it uses.
        sources = [*others, main.rename(main.with_stem(name))]
        options = ["--flags", " ".join([*FLAGS, builder.level, *LIBRARIES]), "--compiler", builder.compiler]
        command = [sys.executable, str(compare), *map(str, sources), *options, "--build-into", str(folder)]
        return subprocess.run(command, env={**os.environ, **builder.variables}, check=False).returncode


def numbers(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", type=numbers, help="one, or FIRST-LAST")
    parser.add_argument("--cases", type=numbers, default=range(1, 11), help="of each program (1-10)")
    parser.add_argument("--compiler", default="f90cuda", type=lambda name: os.path.abspath(shutil.which(name) or name))
    parser.add_argument("--strict-fp", action="store_true", help="give reals fractions, and build with --strict-fp")
    parser.add_argument("--optimised", action="store_true", help="build at -O2 with optimised kernels, which is slow")
    parser.add_argument("--gpu", action="store_true", help="build with CUDA, and run on gpu too")
    parser.add_argument("--jobs", "-j", type=int, default=1, help="programs at a time (1)")
    parser.add_argument("--failures", type=Path, default=Path("failures"), metavar="FOLDER")
    parser.add_argument("--reduce", action="store_true", help="shrink each program that fails, into reduced/ beside it")
    parser.add_argument("--build-into", type=Path, metavar="FOLDER", help="only build, as compare.py does")
    options = parser.parse_args()
    if options.strict_fp and (options.optimised or options.build_into):
        parser.error("--strict-fp goes with neither --optimised nor --build-into")
    if options.jobs < 1 or not options.seeds or not options.cases:
        parser.error("there must be at least one job, one seed and one case")
    return options


def try_seed(seed: int, options: argparse.Namespace) -> int | None:
    """Returns how many regions ran, or None after a failure."""
    builder = Builder(options.compiler, options.optimised, options.strict_fp, options.gpu)
    program = [cases.generate(seed, number) for number in options.cases]
    if options.build_into:
        return 0 if export(program, f"seed{seed}", builder, options.build_into) == 0 else None
    outcome = attempt(program, builder)
    if isinstance(outcome, Failure):
        place = "" if outcome.case is None else f" in case {outcome.case}"
        print(f"seed {seed}: {outcome.kind}{place}\n", end="", flush=True)
        keep(program, outcome, builder, options.failures / str(seed), options.reduce)
        return None
    print(f"seed {seed}: ok, and {outcome} regions ran\n", end="", flush=True)
    return outcome


def main() -> int:
    options = parse_arguments()
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda seed: try_seed(seed, options), options.seeds))
    failed = outcomes.count(None)
    ran = "" if options.build_into else f"; {sum(filter(None, outcomes))} regions ran in the others"
    print(f"{failed} of {len(options.seeds)} programs failed{ran}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
