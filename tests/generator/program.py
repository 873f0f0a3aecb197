"""A generated program as a tree of statements, and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

NAME = re.compile(r"[a-z]\w*")
SUPPORT = (Path(__file__).parent / "support.f90").read_text()


@dataclass
class Statement:
    """Any statement can be deleted with its body, and the program stays valid."""

    head: list[str]
    body: list["Statement"] = field(default_factory=list)
    tail: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [*self.head, *indented(lines_of(self.body)), *self.tail]


@dataclass
class Variable:
    """What one name brings with it. It appears in the text only if the name is used."""

    name: str
    declarations: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    report: list[str] = field(default_factory=list)
    in_module: list[str] = field(default_factory=list)


class Home(Enum):
    """Where a procedure is."""

    MODULE = "in the module of the cases"
    LIBRARY = "in a module of another file"
    EXTERNAL = "after the main program"
    ELSEWHERE = "external, in another file"
    FOREIGN = "external, and compiled by gfortran"
    INTERNAL = "inside its caller"


@dataclass
class Procedure:
    name: str
    home: Home
    header: str
    dummies: list[str] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    ending: list[str] = field(default_factory=list)
    internals: list["Procedure"] = field(default_factory=list)

    def lines(self, used: set[str]) -> list[str]:
        if self.name not in used:
            return []
        variables = [variable for variable in self.variables if variable.name in used]
        is_external = self.home in (Home.EXTERNAL, Home.ELSEWHERE, Home.FOREIGN)
        inside = ["use library", "implicit none"] if is_external else []
        inside += self.dummies
        inside += [line for variable in variables for line in variable.declarations]
        inside += [line for variable in variables for line in variable.setup]
        inside += lines_of(self.body) + self.ending
        inside += [line for variable in variables for line in variable.report]
        internals = [line for procedure in self.internals for line in procedure.lines(used)]
        return [self.header, *indented(inside), *(["contains"] if internals else []), *indented(internals), "end"]


@dataclass
class Case:
    """A subroutine, first in `procedures`, with all that it calls. It depends on no other case."""

    number: int
    procedures: list[Procedure] = field(default_factory=list)

    def used_names(self) -> set[str]:
        needs: dict[str, list[str]] = {}
        for procedure in self.procedures:
            needs[procedure.name] = procedure.dummies + lines_of(procedure.body) + procedure.ending
            for variable in procedure.variables:
                needs.setdefault(variable.name, []).extend(variable.declarations + variable.setup + variable.report)
        used: set[str] = set()
        pending = [self.procedures[0].name]
        while pending:
            name = pending.pop()
            if name not in used:
                used.add(name)
                pending += NAME.findall(" ".join(needs.get(name, [])))
        return used

    def bodies(self) -> Iterator[list[Statement]]:
        """Every list of statements that is in the text, outer ones first. Each may be changed as it comes."""
        for procedure in self.procedures:
            pending = [procedure.body] if procedure.name in self.used_names() else []
            while pending:
                body = pending.pop(0)
                yield body
                pending += [statement.body for statement in body]


def indented(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def lines_of(body: list[Statement]) -> list[str]:
    return [line for statement in body for line in statement.lines()]


def source_files(cases: list[Case], fractions: bool) -> dict[str, str]:
    """The files in the order of compilation. foreign.f90 is for gfortran."""
    at: dict[Home, list[str]] = {home: [] for home in Home}
    shared: list[str] = []
    for case in cases:
        used = case.used_names()
        # gfortran takes a procedure for a pointer's interface only after its definition.
        for procedure in reversed(case.procedures):
            at[procedure.home] += procedure.lines(used)
            shared += [line for each in procedure.variables if each.name in used for line in each.in_module]

    def module(name: str, uses: str, declarations: list[str], procedures: list[str]) -> list[str]:
        specification = indented([f"use {uses}", "implicit none", *declarations])
        return [f"module {name}", *specification, "contains", *indented(procedures), "end"]

    calls = [f"call begin_case({case.number}); call {case.procedures[0].name}" for case in cases]
    support = SUPPORT.replace("grain = 1", "grain = 0.9371d0") if fractions else SUPPORT
    files = {
        "library.f90": [support, *module("library", "support", shared, at[Home.LIBRARY]), *at[Home.ELSEWHERE]],
        "foreign.f90": at[Home.FOREIGN],
        "main.f90": [
            *module("cases", "library", [], at[Home.MODULE]),
            *["program main", *indented(["use cases", *calls]), "end"],
            *at[Home.EXTERNAL],
        ],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}
