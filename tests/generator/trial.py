"""Builds a generated program with both compilers, and holds its runs against gfortran's."""

import json
import os
import subprocess
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from files import FOREIGN, source_files
from machine import write_slow_machine_profile
from program import Case

FLAGS = ["-ffree-line-length-none", "-w"]
LIBRARIES = ["-lblas"]
CHECKS = ["-fcheck=bounds,do,pointer", "-ftrapv"]
TRAPS = ["-ffpe-trap=invalid,overflow"]
TIME_LIMIT_SECONDS = 900
RUN_LIMIT_SECONDS = 60
PROFILE = "profile.json"
THREADS = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
# Nothing may be rounded differently, so F90CUDA_VERIFY must find nothing to report.
VERIFY = {"F90CUDA_VERIFY": "1", "F90CUDA_VERIFY_TOLERANCE": "0"}
SETTINGS = {
    "sim": {"F90CUDA_TARGET": "sim", "F90CUDA_PROFILE": PROFILE},
    "cpu": {"F90CUDA_TARGET": "cpu"},
    "auto": {"F90CUDA_TARGET": "auto"},
    # Some regions run on the device and others as written.
    "auto with sim for a GPU": {"F90CUDA_TARGET": "auto", "F90CUDA_AUTO_DEVICE": "sim"},
    "sim with little memory": {"F90CUDA_TARGET": "sim", "F90CUDA_SIM_MEMORY": "20000"},
    "sim under verification": {"F90CUDA_TARGET": "sim", **VERIFY},
    "cpu under verification": {"F90CUDA_TARGET": "cpu", **VERIFY},
    # Without the profile, which keeps launches from being merged.
    "gpu": {"F90CUDA_TARGET": "gpu"},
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
    gpu: bool

    @property
    def level(self) -> str:
        return "-O2" if self.optimised else "-O0"

    @property
    def variables(self) -> dict[str, str]:
        return {} if self.optimised else {"F90CUDA_CXX": str(Path(__file__).with_name("quick-g++").resolve())}


def execute(
    command: list[str], folder: Path, variables: dict[str, str], limit: int = TIME_LIMIT_SECONDS
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure("no end", str(error)) from error


def write_sources(cases: list[Case], builder: Builder, folder: Path, conforming: bool = False) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    files = source_files(cases, builder.strict, conforming)
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(files)


def last_case(lines: list[str]) -> int | None:
    return next((int(line.split()[1]) for line in reversed(lines) if line.startswith("case ")), None)


def gfortran() -> str:
    return os.environ.get("F90CUDA_FC", "gfortran")


def expected_output(sources: list[str], folder: Path, flags: list[str]) -> str:
    for command in ([gfortran(), *FLAGS, *flags, *sources, *LIBRARIES, "-o", "reference"], ["./reference"]):
        done = execute(command, folder, {})
        if done.returncode != 0:
            raise Failure("gfortran fails", done.stderr, last_case(done.stdout.splitlines()))
    return done.stdout


def build(sources: list[str], builder: Builder, folder: Path) -> None:
    f90cuda = [builder.compiler, builder.level, *["--no-gpu"] * (not builder.gpu), *["--strict-fp"] * builder.strict]
    *others, main = sources
    commands = [[*([gfortran()] if source == FOREIGN else f90cuda), *FLAGS, "-c", source] for source in others]
    objects = [str(Path(source).with_suffix(".o")) for source in others]
    for command in (*commands, [*f90cuda, *FLAGS, "--explain", main, *objects, *LIBRARIES, "-o", "program"]):
        done = execute(command, folder, {**builder.variables, "XDG_CACHE_HOME": str(folder.resolve())})
        faults = [line for line in done.stderr.splitlines() if ": remark: " not in line or "left to gfortran" in line]
        if done.returncode != 0 or faults:
            raise Failure("f90cuda does not translate it", "\n".join(faults))


def compare(expected: str, setting: str, folder: Path) -> None:
    cache = folder.resolve() / setting
    if "F90CUDA_AUTO_DEVICE" in SETTINGS[setting]:
        write_slow_machine_profile(cache)
    variables = {**THREADS, "XDG_CACHE_HOME": str(cache), **SETTINGS[setting]}
    done = execute(["./program"], folder, variables, RUN_LIMIT_SECONDS)
    lines = expected.splitlines()
    for number, (want, got) in enumerate(zip_longest(lines, done.stdout.splitlines())):
        if want != got:
            details = f"gfortran: {want}\nf90cuda:  {got}\n{done.stderr}"
            raise Failure(f"wrong on {setting}", details, last_case(lines[:number]))
    if done.returncode != 0:
        raise Failure(f"wrong on {setting}", f"status {done.returncode}\n{done.stderr}")


def trial(cases: list[Case], builder: Builder, folder: Path) -> int:
    """Returns how many regions ran on sim, or raises a Failure."""
    # gfortran's checks show that the program is valid, but for the rules that it breaks on purpose.
    checks = CHECKS if any(case.raises_exceptions for case in cases) else CHECKS + TRAPS
    checked = folder / "checked"
    expected = expected_output(write_sources(cases, builder, checked, conforming=True), checked, checks)
    sources = write_sources(cases, builder, folder)
    try:
        build(sources, builder, folder)
        for setting in SETTINGS:
            if builder.gpu or setting != "gpu":
                compare(expected, setting, folder)
    except Failure as failure:
        if expected_output(sources, folder, [builder.level]) == expected:
            raise
        raise Failure("gfortran prints otherwise without its checks", failure.details, failure.case) from failure
    return sum(region["runs"]["sim"] > 0 for region in json.loads((folder / PROFILE).read_text())["regions"])
