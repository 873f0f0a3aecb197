"""Builds a generated program with both compilers, and holds its runs against gfortran's."""

import json
import os
import subprocess
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from program import Case, source_files

FLAGS = ["-ffree-line-length-none", "-w"]
CHECKS = ["-fcheck=bounds,do,pointer", "-ftrapv", "-ffpe-trap=invalid,overflow"]
TIME_LIMIT_SECONDS = 900
SETTINGS = {
    "sim": {"F90CUDA_TARGET": "sim"},
    "cpu": {"F90CUDA_TARGET": "cpu", "OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"},
    "sim with little memory": {"F90CUDA_TARGET": "sim", "F90CUDA_SIM_MEMORY": "20000"},
    # Nothing may be rounded differently, so F90CUDA_VERIFY must find nothing to report.
    "sim under verification": {"F90CUDA_TARGET": "sim", "F90CUDA_VERIFY": "1", "F90CUDA_VERIFY_TOLERANCE": "0"},
    "cpu under verification": {"F90CUDA_TARGET": "cpu", "F90CUDA_VERIFY": "1", "F90CUDA_VERIFY_TOLERANCE": "0"},
}


@dataclass
class Failure(Exception):
    kind: str  # The same for a program and for its reduced form.
    details: str
    case: int | None = None


@dataclass(frozen=True)
class Builder:
    compiler: str
    optimised: bool
    strict: bool

    @property
    def level(self) -> str:
        return "-O2" if self.optimised else "-O0"

    @property
    def variables(self) -> dict[str, str]:
        return {} if self.optimised else {"F90CUDA_CXX": str(Path(__file__).with_name("quick-g++").resolve())}


def execute(command: list[str], folder: Path, variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure("no end", str(error)) from error


def write_sources(cases: list[Case], builder: Builder, folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    files = source_files(cases, fractions=builder.strict)
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(files)


def last_case(lines: list[str]) -> int | None:
    return next((int(line.split()[1]) for line in reversed(lines) if line.startswith("case ")), None)


def expected_output(sources: list[str], folder: Path, checks: list[str]) -> str:
    """gfortran's checks show that the program is valid."""
    gfortran = os.environ.get("F90CUDA_FC", "gfortran")
    for command in ([gfortran, *FLAGS, *checks, *sources, "-o", "reference"], ["./reference"]):
        done = execute(command, folder, {})
        if done.returncode != 0:
            raise Failure("gfortran fails", done.stderr, last_case(done.stdout.splitlines()))
    return done.stdout


def build(builder: Builder, folder: Path) -> None:
    f90cuda = [builder.compiler, "--no-gpu", builder.level, *FLAGS, *["--strict-fp"] * builder.strict]
    for command in (
        [*f90cuda, "-c", "library.f90"],
        [os.environ.get("F90CUDA_FC", "gfortran"), *FLAGS, "-c", "foreign.f90"],
        [*f90cuda, "--explain", "main.f90", "library.o", "foreign.o", "-o", "program"],
    ):
        done = execute(command, folder, builder.variables)
        faults = [line for line in done.stderr.splitlines() if ": remark: " not in line or "left to gfortran" in line]
        if done.returncode != 0 or faults:
            raise Failure("f90cuda does not translate it", "\n".join(faults))


def compare(expected: str, setting: str, folder: Path) -> int:
    """Returns how many regions ran."""
    variables = {**SETTINGS[setting], "F90CUDA_PROFILE": "profile.json"}
    done = execute(["./program"], folder, variables)
    lines = expected.splitlines()
    for number, (want, got) in enumerate(zip_longest(lines, done.stdout.splitlines())):
        if want != got:
            details = f"gfortran: {want}\nf90cuda:  {got}\n{done.stderr}"
            raise Failure(f"wrong on {setting}", details, last_case(lines[:number]))
    if done.returncode != 0:
        raise Failure(f"wrong on {setting}", f"status {done.returncode}\n{done.stderr}")
    regions = json.loads((folder / "profile.json").read_text())["regions"]
    return sum(region["runs"][variables["F90CUDA_TARGET"]] > 0 for region in regions)


def trial(cases: list[Case], builder: Builder, folder: Path) -> int:
    """Returns how many regions ran on sim, or raises a Failure."""
    sources = write_sources(cases, builder, folder)
    expected = expected_output(sources, folder, CHECKS)
    build(builder, folder)
    try:
        return [compare(expected, setting, folder) for setting in SETTINGS][0]
    except Failure as failure:
        if expected_output(sources, folder, []) == expected:
            raise
        raise Failure("gfortran prints otherwise without its checks", failure.details, failure.case) from failure
