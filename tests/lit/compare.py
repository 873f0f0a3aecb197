#!/usr/bin/env python3
"""Build a program with gfortran and with f90cuda, and hold its runs on each target against gfortran's.

  compare.py SOURCE... [options]                        build and run
  compare.py SOURCE... [options] --build-into FOLDER    only build, with CUDA, and add the program to FOLDER
  compare.py SOURCE... [options] --built PROGRAM        run what something else built of the sources
  FOLDER/compare.py --run FOLDER --target gpu           only run; this needs no compiler

Marks in a source:
  ... ! parallel           the line lies in a region that ran on the target (sim, cpu and gpu)
  ... ! device             the same on sim and gpu only
  ... ! serial: CODE       it lies in none that ran on cpu, and the nearest loop above was refused with that code
  ! MOVES-AT-MOST: N       under sim, at most N bytes move between host and device
  ! LAUNCHES-AT-MOST: N    under sim, at most N kernels start

Some region must run on sim, or none after --as-written.
"""

import argparse
import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

MARK = re.compile(r"\S.*! (parallel|device|serial)(?:: ([a-z-]+))?\s*$")
REFUSAL = re.compile(r"^(\d+):\d+: ([a-z-]+): .*\[(?:in parallel|inside a region), at ", re.MULTILINE)
LIMIT = re.compile(r"^\s*! ([\w-]+)-AT-MOST:(.*)", re.MULTILINE)
NUMBER = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+)(?:[Ee][-+]?\d+)?)")
TIME_LIMIT_SECONDS = 600
# The ranks talk through shared memory only.
MPIRUN = shlex.split("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca pml ob1")


class Mismatch(Exception):
    """The program does not build, or does not do what it must."""


@dataclass
class Case:
    """What a run must show. It is stored beside the program."""

    arguments: list[str]
    status: int
    tolerance: float
    output: str = ""
    marks: list[tuple[str, int, str]] = field(default_factory=list)
    limits: dict[str, int] = field(default_factory=dict)
    ranks: int = 0
    as_written: bool = False

    def launcher(self) -> list[str]:
        return [*MPIRUN, "-np", str(self.ranks)] if self.ranks else []


def execute(
    command: list[str], folder: Path, status: int = 0, variables: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Mismatch(str(error)) from error
    if done.returncode != status:
        raise Mismatch(f"{shlex.join(command)} exited with {done.returncode}, not {status}\n{done.stderr}")
    return done


def compile_program(compiler: list[str], options: argparse.Namespace, program: Path) -> str:
    """Compile file by file, as a build system would, and return the compiler's messages."""
    flags = ["-O2", *shlex.split(options.flags)]
    foreign = [os.environ.get("F90CUDA_FC", "gfortran")]
    if options.ranks:
        compiler, foreign = (["env", f"OMPI_FC={first}", "mpif90", *rest] for first, *rest in (compiler, foreign))
    messages = ""
    with tempfile.TemporaryDirectory() as scratch:
        sources = [*options.foreign, *options.sources]
        objects = [f"{number}.o" for number in range(len(sources))]
        for source, target in zip(sources, objects, strict=True):
            driver = foreign if source in options.foreign else compiler
            messages += execute([*driver, *flags, "-c", str(source.resolve()), "-o", target], Path(scratch)).stderr
        execute([*compiler, *objects, *flags, "-o", str(program)], Path(scratch))
    return messages


def expect(options: argparse.Namespace) -> Case:
    """Return what the marks ask for, and what gfortran's build does."""
    arguments = shlex.split(" ".join(options.args))
    case = Case(arguments, options.status, options.tolerance, ranks=options.ranks, as_written=options.as_written)
    for source in options.sources:
        text = source.read_text(errors="replace")
        for number, line in enumerate(text.split("\n"), 1):
            if mark := MARK.search(line):
                case.marks.append((source.name, number, mark[1]))
        for limit in LIMIT.finditer(text):
            if limit[1] not in ("MOVES", "LAUNCHES") or not limit[2].strip().isdigit():
                raise Mismatch(f"{source.name}: cannot read the mark '{limit[0].strip()}'")
            case.limits[limit[1]] = int(limit[2])

    with tempfile.TemporaryDirectory() as scratch:
        reference = Path(scratch, "gfortran-build")
        compile_program([os.environ.get("F90CUDA_FC", "gfortran")], options, reference)
        case.output = execute([*case.launcher(), str(reference), *case.arguments], Path(scratch), case.status).stdout
    if not case.output.strip() and case.status == 0:
        raise Mismatch("the program prints nothing, so there is nothing to compare")
    return case


def check_refusals(source: Path, listings: Path) -> None:
    """A loop may also be serial for a reason that its test does not mean."""
    listing = listings / f"{source.stem}.refusals.txt"
    refusals = [(int(line), code) for line, code in REFUSAL.findall(listing.read_text() if listing.exists() else "")]
    for number, line in enumerate(source.read_text(errors="replace").split("\n"), 1):
        if (mark := MARK.search(line)) and mark[2]:
            nearest = max((refused for refused, _ in refusals if refused <= number), default=0)
            codes = [code for refused, code in refusals if refused == nearest]
            if mark[2] not in codes:
                raise Mismatch(f"{source.name}:{number}: marked {mark[2]}, but refused for {codes}")


def build(options: argparse.Namespace, program: Path, cuda: bool) -> tuple[Case, str]:
    """Return what the program must do, and f90cuda's remarks."""
    case = expect(options)
    with tempfile.TemporaryDirectory() as listings:
        flags = ["--explain", *([] if cuda else ["--no-gpu"])]
        if any(mark == "serial" for _, _, mark in case.marks):
            flags.append(f"--emit-passes={listings}")
        remarks = compile_program([options.compiler, *flags], options, program)
        if "f90cuda: warning:" in remarks:
            raise Mismatch(f"f90cuda fell back after a fault of its own\n{remarks}")
        for source in options.sources:
            check_refusals(source, Path(listings))
    return case, remarks


def same_line(expected: str, actual: str, tolerance: float) -> bool:
    """Reals may differ by the tolerance, and blanks with them. All else must be equal."""
    want, got = NUMBER.split(expected), NUMBER.split(actual)
    return (
        len(want) == len(got)
        and all(left.split() == right.split() for left, right in zip(want[::2], got[::2], strict=True))
        and all(
            left == right or (tolerance > 0 and math.isclose(float(left), float(right), rel_tol=tolerance))
            for left, right in zip(want[1::2], got[1::2], strict=True)
        )
    )


def check_output(case: Case, output: str) -> None:
    for number, (want, got) in enumerate(zip_longest(case.output.splitlines(), output.splitlines()), 1):
        if want is None or got is None or not same_line(want, got, case.tolerance):
            raise Mismatch(f"line {number} of the output differs\n  gfortran: {want!r}\n  f90cuda:  {got!r}")


def faults_on_sim(case: Case, profile: dict[str, Any]) -> Iterator[str]:
    # Right results say nothing of f90cuda if only the original code ran.
    if any(region["runs"]["sim"] for region in profile["regions"]) == case.as_written:
        yield "a region ran in spite of --as-written" if case.as_written else "no region ran"
    moved = profile["bytes_to_device"] + profile["bytes_to_host"]
    if moved > case.limits.get("MOVES", math.inf):
        yield f"{moved} bytes moved, and the limit is {case.limits['MOVES']}"
    if "LAUNCHES" in case.limits and profile["launches"] > case.limits["LAUNCHES"]:
        yield f"{profile['launches']} launches, and the limit is {case.limits['LAUNCHES']}"


def check_profile(case: Case, profile: dict[str, Any], target: str) -> None:
    ran = [region for region in profile["regions"] if region["runs"].get(target, 0) > 0]
    faults = []
    for file, line, mark in case.marks:
        inside = any(Path(r["file"]).name == file and r["line"] <= line <= r["end_line"] for r in ran)
        if not inside and (mark == "parallel" or (mark == "device" and target != "cpu")):
            faults.append(f"{file}:{line}: marked {mark}, but in no region that ran")
        if mark == "serial" and inside and target == "cpu":
            faults.append(f"{file}:{line}: marked serial, but in a region that ran")
    if target == "sim":
        faults += faults_on_sim(case, profile)
    if faults:
        raise Mismatch("\n".join(faults))


def check_run(case: Case, command: list[str], target: str, is_profiled: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch, "profile.json")
        variables = {"F90CUDA_TARGET": target, "OMP_NUM_THREADS": "3"}
        if is_profiled:
            variables["F90CUDA_PROFILE"] = str(profile)
        command = [*case.launcher(), *command, *case.arguments]
        check_output(case, execute(command, Path(scratch), case.status, variables).stdout)
        if is_profiled:
            profile = profile.with_suffix(".0.json") if case.ranks else profile
            if not profile.exists():
                raise Mismatch("the program wrote no profile")
            check_profile(case, json.loads(profile.read_text()), target)


def check(case: Case, command: list[str], target: str) -> None:
    """First as a user runs it, and then with the profile, which the marks need."""
    try:
        check_run(case, command, target, is_profiled=False)
        if target == "sim" or (target in ("cpu", "gpu") and case.marks):
            check_run(case, command, target, is_profiled=True)
    except Mismatch as mismatch:
        raise Mismatch(f"on {target}: {mismatch}") from mismatch


def build_and_run(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "f90cuda-build")
        case, remarks = build(options, program, options.cuda or options.gpu)
        try:
            for target in ["sim", "cpu", "auto", *(["gpu"] if options.gpu else [])]:
                check(case, [str(program)], target)
        except Mismatch as mismatch:
            raise Mismatch(f"{mismatch}\n\n{remarks}") from mismatch


def run_built(options: argparse.Namespace) -> None:
    case = expect(options)
    for target in ("sim", "cpu", "auto"):
        check(case, [str(options.built.resolve())], target)


def with_copied_libraries(flags: str, folder: Path) -> str:
    """Copy the shared libraries that the flags name, and return flags that find them once the folder has moved."""
    words = []
    for word in shlex.split(flags):
        if word.endswith(".so"):
            shutil.copy(word, folder)
            words += [f"-L{folder}", f"-l:{Path(word).name}", f"-Wl,-rpath,$ORIGIN:{folder}"]
        else:
            words.append(word)
    return shlex.join(words)


def build_into(options: argparse.Namespace, folder: Path) -> None:
    # One test may build a source in several ways.
    digest = hashlib.sha256(repr((options.sources, options.flags, options.args)).encode()).hexdigest()[:6]
    name = f"{options.sources[-1].stem}-{digest}"
    folder.mkdir(parents=True, exist_ok=True)
    options.flags = with_copied_libraries(options.flags, folder)
    case, _ = build(options, folder / name, cuda=True)
    (folder / f"{name}.json").write_text(json.dumps(asdict(case)))
    shutil.copy(__file__, folder)


def run_folder(folder: Path, target: str, wrapper: list[str]) -> None:
    descriptions = sorted(folder.glob("*.json"))
    failed = 0
    for description in descriptions:
        try:
            check(Case(**json.loads(description.read_text())), [*wrapper, str(description.with_suffix(""))], target)
            print(f"ok   {description.stem}", flush=True)
        except Mismatch as mismatch:
            failed += 1
            print(f"FAIL {description.stem}: {mismatch}", flush=True)
    if failed or not descriptions:
        raise Mismatch(f"{failed} of the {len(descriptions)} programs in {folder} failed")
    print(f"{len(descriptions)} passed")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", type=Path, help="compiled in this order")
    parser.add_argument("--foreign", action="append", default=[], type=Path, help="compiled first, by gfortran")
    parser.add_argument("--flags", default="", help="for both compilers, after -O2")
    parser.add_argument("--args", nargs="+", default=[], help="for the program")
    parser.add_argument("--status", type=int, default=0, help="the exit status that the program must have")
    parser.add_argument("--ranks", type=int, default=0, help="use mpif90 and mpirun; marks are for rank 0")
    parser.add_argument("--as-written", action="store_true", help="no region may run on sim")
    parser.add_argument("--tolerance", type=float, default=1e-9, help="relative, for reals")
    parser.add_argument("--compiler", default="f90cuda", type=lambda name: os.path.abspath(shutil.which(name) or name))
    parser.add_argument("--cuda", action="store_true", help="build with CUDA, to see that nvcc takes it")
    parser.add_argument("--gpu", action="store_true", help="build with CUDA, and run on gpu too")
    parser.add_argument("--build-into", type=Path, metavar="FOLDER")
    parser.add_argument("--built", type=Path, metavar="PROGRAM")
    parser.add_argument("--run", type=Path, metavar="FOLDER")
    parser.add_argument("--target", default="gpu", choices=["auto", "gpu", "cpu", "sim", "serial"], help="for --run")
    parser.add_argument("--under", default="", help="for --run: a command to start each program with")
    # argparse would take a value such as -O3 for an option.
    while "--flags" in words[:-1]:
        at = words.index("--flags")
        words[at : at + 2] = [f"--flags={words[at + 1]}"]
    options = parser.parse_intermixed_args(words)
    if bool(options.sources) == bool(options.run):
        parser.error("give either sources or --run")
    return options


def main() -> int:
    options = parse_arguments(sys.argv[1:])
    try:
        if options.run:
            run_folder(options.run.resolve(), options.target, shlex.split(options.under))
        elif options.built:
            run_built(options)
        elif options.build_into:
            build_into(options, options.build_into.resolve())
        else:
            build_and_run(options)
    except (Mismatch, OSError) as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
