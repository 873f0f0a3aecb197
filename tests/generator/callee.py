"""A new procedure and its one reference, with every way of passing an array."""

import math
from collections.abc import Callable
from dataclasses import replace

from program import Home, Procedure, Statement, Variable, either
from scope import NUMERIC, Array, Scalar, Scope
from storage import local_array, named
from subscripts import element, section, shape_within, subscript

BodyMaker = Callable[[Scope], list[Statement]]


def choose_home(scope: Scope) -> Home:
    external = [(1, Home.EXTERNAL), (0.7, Home.ELSEWHERE), (1, Home.LEGACY), (0.7, Home.FOREIGN)]
    if scope.procedure.home == Home.MODULE:
        return scope.weighted([(4, Home.MODULE), (2, Home.LIBRARY), *external])
    return scope.weighted([(4, Home.LIBRARY), *external])


def too_short(inside: Scope, bounds: tuple[int, int]) -> str:
    """A last dimension that ends before the argument does, as in x(1), or in x(n) with ghost cells after it."""
    low, high = bounds
    end = inside.pick([str(low), str(min(low + 1, high)), inside.spell(max(low, high - inside.between(1, 6)))])
    return f"{low}:{either(end, '*')}"


def pass_array(scope: Scope, array: Array, name: str, inside: Scope) -> tuple[str, str, Array]:
    """The actual argument, the dummy's declaration, and the dummy."""
    shape = array.shape if scope.trips == 1 and scope.chance(0.5) else shape_within(scope, array)
    actual = section(scope, array, shape, vectors=False)
    style = scope.pick(["explicit", "size"] + ["shape"] * 3 * (not inside.procedure.home.is_external))
    if style != "shape" and array.contiguous and len(shape) == 1 and scope.chance(0.5):
        later = [subscript(scope, array, axis, False) for axis in range(1, len(array.bounds))]
        actual = array.at([str(array.bounds[0][0] + scope.between(0, array.shape[0] - shape[0])), *later])
    elif style != "shape" and len(shape) > 1 and scope.chance(0.25):
        shape = scope.pick([(math.prod(shape),), shape[::-1]])
    low = scope.pick([1, 1, 0])
    bounds = tuple((low, low + count - 1) for count in shape)
    dummy = replace(named(name, array.type, bounds), writable=array.writable)
    spans = [f"{low}:{inside.spell(high)}" for _, high in bounds]
    attributes = scope.pick(["", "", ", intent(inout)"]) if array.writable else ", intent(in)"
    if style == "size":
        spans[-1], dummy = f"{low}:*", replace(dummy, whole=None)
        if scope.chance(0.4):
            spans[-1], dummy = too_short(inside, bounds[-1]), replace(dummy, contiguous=False)
    elif style == "shape":
        spans, dummy = [f"{low}:"] * len(shape), replace(dummy, contiguous=False)
        attributes += ", contiguous" * scope.chance(0.15)
    return actual, f"{array.type}{attributes} :: {name}({', '.join(spans)})", dummy


def automatic_array(inside: Scope, like: Array) -> Array:
    array = local_array(inside, like.type, like.bounds)
    spans = ", ".join(f"{low}:{inside.spell(high)}" for low, high in like.bounds)
    inside.procedure.variables[-1].declarations = [f"{like.type} :: {array.all}({spans})"]
    return array


def sized_by_data(inside: Scope, dummy: Array) -> Statement:
    """An array whose declaration reads an element, before any statement of the procedure runs."""
    item = dummy.at([str(inside.between(*bounds)) for bounds in dummy.bounds])
    return Statement([f"print *, size({inside.declare('sized', 'integer', f'100 + int({item})')})"])


class Callee:
    """No two arguments overlap unless both are only read, and the callee reaches none by another name."""

    def __init__(self, caller: Scope, home: Home | None = None) -> None:
        self.caller = caller
        self.procedure = Procedure(caller.name("sub", is_global=True), home or choose_home(caller), "")
        caller.case.procedures.append(self.procedure)
        self.inside = Scope(caller.dice, caller.case, self.procedure, caller.serials, sizes=caller.sizes)
        self.inside.trips, self.inside.calls = caller.trips, caller.calls + 1
        self.actuals: list[str] = []
        self.dummies: list[str] = []
        self.taken = set(caller.swollen)  # The storage that it may not be given again.
        for size, _ in caller.sizes:
            self.take(size, size, f"integer, intent(in) :: {size}")

    def take(self, actual: str, dummy: str, declaration: str) -> None:
        self.actuals.append(actual)
        self.dummies.append(dummy)
        self.procedure.dummies.append(declaration)

    def spare_arrays(self) -> list[Array]:
        return [array for array in self.caller.arrays if array.storage not in self.taken]

    def take_arrays(self, first: Array) -> None:
        """This one, and up to three more."""
        caller, arrays = self.caller, [first]
        for array in [caller.pick(self.spare_arrays()) for _ in range(caller.between(1, 3))]:
            if all(other.storage != array.storage or not other.writable for other in arrays):
                is_shared = any(other.storage == array.storage for other in arrays)
                arrays.append(replace(array, writable=array.writable and not is_shared and caller.chance(0.3)))
        for array in arrays:
            name = caller.name("x")
            actual, declaration, dummy = pass_array(caller, array, name, self.inside)
            self.take(actual, name, declaration)
            self.taken.add(array.storage)
            self.inside.arrays += (dummy,)

    def take_scalar(self) -> None:
        """A variable, or an element."""
        caller = self.caller
        spare = [array for array in self.spare_arrays() if array.type in NUMERIC]
        scalars = [scalar for scalar in caller.scalars if not {scalar.name, scalar.storage} & self.taken]
        if spare and caller.chance(0.5):
            array = caller.pick(spare)
            scalars = [Scalar(element(caller, array), array.type, array.writable, array.storage)]
        if scalars:
            scalar = caller.pick(scalars)
            self.take_as_scalar(
                replace(scalar, writable=scalar.writable and (not caller.indices or caller.chance(0.2)))
            )

    def take_as_scalar(self, actual: Scalar) -> None:
        name = self.caller.name("y")
        self.take(actual.name, name, f"{actual.type}{'' if actual.writable else ', intent(in)'} :: {name}")
        self.taken.add(actual.storage)
        self.inside.scalars += (Scalar(name, actual.type, actual.writable),)

    def write_body(self, make_body: BodyMaker) -> None:
        caller, inside = self.caller, self.inside
        given = [array for array in inside.arrays if array.type in NUMERIC]
        type = caller.pick(NUMERIC)
        inside.scalars += (Scalar(inside.local("s", type), type),)
        for array, variable in caller.visible if caller.calls == 0 and not caller.indices else ():
            if array.storage not in self.taken:
                inside.arrays += (array,)
                if variable and variable not in self.procedure.variables:
                    self.procedure.variables.append(variable)
        if not inside.arrays:
            inside.arrays = (local_array(inside, type, ((1, 40),)),)
        elif not inside.writable_arrays() or caller.chance(0.3):
            inside.arrays += (automatic_array(inside, inside.arrays[0]),)
        self.procedure.body = make_body(inside)
        if given and inside.may_print and caller.chance(0.15):
            self.procedure.body.insert(0, sized_by_data(inside, caller.pick(given)))

    def call(self, through: str = "") -> str:
        self.procedure.header = f"subroutine {self.procedure.name}({', '.join(self.dummies)})"
        return f"call {through or self.procedure.name}({', '.join(self.actuals)})"

    def function_reference(self, type: str, value: str) -> str:
        name, result = self.procedure.name, self.inside.local("r", type, shown=0)
        self.procedure.header = f"function {name}({', '.join(self.dummies)}) result({result})"
        self.procedure.ending = [f"{result} = {value}"]
        if self.procedure.home.is_external:
            self.caller.procedure.variables.append(Variable(name, [f"{type}, external :: {name}"]))
        return f"{name}({', '.join(self.actuals)})"
