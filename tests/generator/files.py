"""The source files of a generated program."""

from pathlib import Path

from fixed_form import fixed_form
from program import Case, Home, chosen, indented

SUPPORT = (Path(__file__).parent / "support.f90").read_text()
FOREIGN = "foreign.f90"  # gfortran compiles it in both builds.


def module(name: str, uses: str, declarations: list[str], procedures: list[str]) -> list[str]:
    specification = indented([f"use {uses}", "implicit none", *declarations])
    return [f"module {name}", *specification, "contains", *indented(procedures), "end"]


def source_files(cases: list[Case], fractions: bool, conforming: bool = False) -> dict[str, str]:
    """The files that are needed, in the order of compilation."""
    at: dict[Home, list[str]] = {home: [] for home in Home}
    shared: list[str] = []
    for case in cases:
        used = case.used_names()
        # gfortran takes a procedure for a pointer's interface only after its definition.
        for procedure in reversed(case.procedures):
            at[procedure.home] += [chosen(line, conforming) for line in procedure.lines(used)]
            shared += [line for each in procedure.variables if each.name in used for line in each.in_module]

    calls = [f"call begin_case({case.number}); call {case.procedures[0].name}" for case in cases]
    support = SUPPORT.replace("grain = 1", "grain = 0.9371d0") if fractions else SUPPORT
    files = {
        "library.f90": [support, *module("library", "support", shared, at[Home.LIBRARY]), *at[Home.ELSEWHERE]],
        "legacy.f": fixed_form(at[Home.LEGACY]),
        FOREIGN: at[Home.FOREIGN],
        "main.f90": [
            *module("cases", "library", [], at[Home.MODULE]),
            *["program main", *indented(["use cases", *calls]), "end"],
            *at[Home.EXTERNAL],
        ],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items() if lines}
