"""A generated program as a tree of statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

NAME = re.compile(r"[a-z]\w*")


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
    LEGACY = "external, in a file of fixed form"
    FOREIGN = "external, and compiled by gfortran"
    INTERNAL = "inside its caller"

    @property
    def is_external(self) -> bool:
        return self not in (Home.MODULE, Home.LIBRARY, Home.INTERNAL)

    @property
    def is_in_main_file(self) -> bool:
        return self in (Home.MODULE, Home.EXTERNAL, Home.INTERNAL)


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
        inside = ["use, intrinsic :: ieee_arithmetic"] if any("ieee_" in line for line in lines_of(self.body)) else []
        inside += ["use library", "implicit none"] if self.home.is_external else []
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
    may_read_flags: bool = False
    raises_exceptions: bool = False  # IEEE's, on purpose.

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


def either(written: str, conforming: str) -> str:
    """Text that breaks a rule as old programs do, and what it means. Only the latter passes gfortran's checks."""
    return f"«{written}|{conforming}»"


def chosen(line: str, conforming: bool) -> str:
    return re.sub(r"«(.*?)\|(.*?)»", r"\2" if conforming else r"\1", line)
