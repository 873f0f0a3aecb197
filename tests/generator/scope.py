"""What the generator knows at one point of a program: enough to keep it in bounds, defined and exact.

Every value is a whole number, in any type. A variable holds at most SMALL, and an expression at most LARGE, so
that nothing overflows or is rounded, in whatever order it is summed. Only to test --strict-fp do reals have fractions.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from program import Case, Procedure, Variable

SMALL = 99
LARGE = 1 << 20
MOST_WORK = 20000
AXES = (36, 10, 4)  # The iterations that fit the dimensions of most arrays, with some room on either side.
NUMERIC = ("integer", "integer(8)", "real", "real(8)")  # In the order of promotion.

T = TypeVar("T")
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Index:
    """An integer with a known range: a loop's index, or something that follows one."""

    name: str
    low: int
    high: int
    axis: int = -1


@dataclass(frozen=True)
class Scalar:
    name: str
    type: str
    writable: bool = True
    storage: str = ""  # Of the array that it is an element of.


@dataclass(frozen=True)
class Array:
    pattern: str  # With {} where the subscripts go.
    type: str
    bounds: tuple[tuple[int, int], ...]
    storage: str  # Arrays that may overlap have the same one.
    whole: str | None = None  # None if it can only be named with subscripts.
    writable: bool = True
    contiguous: bool = True
    beyond: int = 0  # How many elements of its type follow it in a COMMON block.

    @property
    def shape(self) -> Shape:
        return tuple(high - low + 1 for low, high in self.bounds)

    @property
    def all(self) -> str:
        return self.whole or self.at([f"{low}:{high}" for low, high in self.bounds])

    @property
    def is_component_section(self) -> bool:
        """gfortran 12 gets the strides of these wrong in several constructs."""
        return "{})%" in self.pattern

    def at(self, subscripts: Sequence[str]) -> str:
        return self.pattern.format(", ".join(subscripts))


@dataclass
class Scope:
    dice: random.Random
    case: Case
    procedure: Procedure
    serials: list[int] = field(default_factory=lambda: [0])
    arrays: tuple[Array, ...] = ()
    scalars: tuple[Scalar, ...] = ()
    indices: tuple[Index, ...] = ()
    sizes: tuple[tuple[str, int], ...] = ()  # Integers whose values only the generator knows.
    visible: tuple[tuple[Array, Variable | None], ...] = ()  # To callees, with the declaration that they need.
    moves: tuple[Callable[["Scope"], list[str]], ...] = ()  # Ways to allocate again, or to point elsewhere.
    grids: tuple[str, ...] = ()  # Objects of the type `grid`.
    swollen: frozenset[str] = frozenset()  # Scalars and storage that are being summed into, and exceed SMALL.
    outputs: frozenset[str] = frozenset()  # Storage that the statements at hand store into.
    wildness: float = 0.3  # How often those are used at unusual places, which makes for dependences.
    trips: int = 1  # How often this point may be reached.
    calls: int = 0  # How many calls deep it is.
    pure: bool = False
    strides: tuple[int, ...] = (1, 1, 1, 1, -1, 2, -2, 3)  # Of unusual sections.

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.dice.choice(choices)

    def weighted(self, choices: Sequence[tuple[float, T]]) -> T:
        return self.dice.choices([choice for _, choice in choices], [weight for weight, _ in choices])[0]

    def between(self, low: int, high: int) -> int:
        return self.dice.randint(low, high)

    def name(self, stem: str, is_global: bool = False) -> str:
        self.serials[0] += 1
        return f"{stem}{self.serials[0]}" + (f"_{self.case.number}" if is_global else "")

    def local(self, stem: str, type: str = "integer", shown: float = 0.3) -> str:
        """A new scalar. Whether it is printed at the end decides whether its last value matters."""
        name = self.name(stem)
        report = [f"print *, '{name}', bits(dble({name}))"] if self.may_print and self.chance(shown) else []
        self.procedure.variables.append(
            Variable(name, [f"{type} :: {name}"], [f"{name} = {self.between(-9, 9)}"], report)
        )
        return name

    def declare(self, stem: str, type: str, extents: str = "") -> str:
        """A new variable with no value, which other statements leave alone."""
        name = self.name(stem)
        self.procedure.variables.append(Variable(name, [f"{type} :: {name}{f'({extents})' if extents else ''}"]))
        return name

    @property
    def may_print(self) -> bool:
        return not self.pure and self.trips <= 8

    def spell(self, value: int) -> str:
        """A number, often in a way that is known only at run time."""
        near = [(name, known) for name, known in self.sizes if abs(known - value) <= 4]
        if not near or self.chance(0.4):
            return str(value)
        name, known = self.pick(near)
        return plus(name, value - known)

    def affords(self, shape: Shape) -> bool:
        return self.trips * math.prod(shape) <= MOST_WORK

    def writable_arrays(self) -> list[Array]:
        arrays = [array for array in self.arrays if array.writable]
        return [array for array in arrays if array.storage in self.outputs] or arrays

    def is_wild(self, array: Array) -> bool:
        return self.chance(self.wildness if array.storage in self.outputs else 0.35)

    def with_index(self, index: Index, trips: int = 1) -> "Scope":
        return replace(self, indices=(*self.indices, index), trips=self.trips * max(trips, 1))


def plus(text: str, offset: int) -> str:
    return text if offset == 0 else f"{text}{offset:+d}"


def grouped(text: str) -> str:
    return text if text.isidentifier() or text.isdigit() else f"({text})"
