"""Calls whose dummies disagree with their arguments. The callee is in another file, so gfortran passes addresses."""

import math
from collections.abc import Callable
from dataclasses import replace

import host_code
from assignments import overwrite
from callee import BodyMaker, Callee, too_short
from expressions import expression, stored
from program import Home, Statement, either
from scope import NUMERIC, Array, Scalar, Scope
from storage import named

BYTES = {"integer(2)": 2, "integer": 4, "logical": 4, "real": 4, "integer(8)": 8, "real(8)": 8, "complex(8)": 16}
# Other types that keep the values small, and whether they do so when stored.
VIEWS = {"complex(8)": ("real(8)", True), "real(8)": ("complex(8)", True), "integer(8)": ("integer", False)}


def start_of(scope: Scope, array: Array) -> str:
    return array.whole if array.whole and scope.chance(0.7) else array.at([str(low) for low, _ in array.bounds])


def reach(array: Array) -> int:
    """How many elements a callee can find from the array's first."""
    return math.prod(array.shape) + array.beyond


def new_callee(scope: Scope, array: Array) -> Callee:
    callee = Callee(scope, scope.weighted([(5, Home.LEGACY), (3, Home.ELSEWHERE), (0.5, Home.FOREIGN)]))
    callee.taken.add(array.storage)
    return callee


def finished(callee: Callee, make_body: BodyMaker) -> Statement:
    if callee.spare_arrays() and callee.caller.chance(0.4):
        callee.take_arrays(callee.caller.pick(callee.spare_arrays()))
    callee.write_body(make_body if callee.caller.chance(0.35) else host_code.few_elements)
    return Statement([callee.call()])


def as_scalar(scope: Scope, array: Array, make_body: BodyMaker) -> Statement:
    callee = new_callee(scope, array)
    callee.take_as_scalar(Scalar(array.whole or start_of(scope, array), array.type, array.writable))
    return finished(callee, make_body)


def as_sequence(scope: Scope, array: Array, make_body: BodyMaker) -> Statement:
    """As one dimension that goes on through a COMMON block, perhaps of another type, or declared too short."""
    callee, name = new_callee(scope, array), scope.name("x")
    type, writable = VIEWS[array.type] if array.type in VIEWS and scope.chance(0.3) else (array.type, True)
    count = reach(array) * BYTES[array.type] // BYTES[type]
    if count == 0:
        type, count = array.type, 1
    span = scope.pick([callee.inside.spell(count), "*", *[too_short(callee.inside, (1, count))] * 2])
    callee.take(start_of(scope, array), name, f"{type} :: {name}({span})")
    dummy = replace(named(name, type, ((1, count),)), whole=None, writable=array.writable and writable)
    callee.inside.arrays = (replace(dummy, contiguous=False),) * 2
    return finished(callee, make_body)


def as_characters(scope: Scope, array: Array, make_body: BodyMaker) -> Statement:
    """The callee moves whole elements, or prints an integer's bytes. A real zero's sign is not to be printed."""
    callee, name, count, width = new_callee(scope, array), scope.name("bytes"), reach(array), BYTES[array.type]
    inside = callee.inside
    length = scope.pick([1, width])
    callee.take(
        start_of(scope, array), name, f"character*{length} {name}({width // length}, {scope.pick([count, '*'])})"
    )
    i, k, kept = inside.local("i", shown=0), inside.local("k", shown=0), inside.declare("kept", f"character({length})")
    here, there = f"{name}({k}, {i})", f"{name}({k}, {count + 1} - {i})"
    choices = [[f"{kept} = {here}", f"{here} = {there}", f"{there} = {kept}"], [f"{here} = {there}"]] * array.writable
    if array.type.startswith("integer"):
        choices.append([f"if ({i} < 4) print *, ichar({there}(1:1))"])
    loops = [f"do {i} = 1, {inside.spell(count // 2)}", f"do {k} = 1, {width // length}"]
    callee.procedure.body = [Statement(loops, [Statement(scope.pick(choices or [[]]))], ["end do", "end do"])]
    # The checked build reads the length that goes with a character argument.
    return Statement([callee.call().removesuffix(")") + either("", f", %val({length}_8)") + ")"])


def to_blas(scope: Scope, array: Array, make_body: BodyMaker) -> Statement:
    """From or to a work array, which is printed."""
    stride = scope.pick([1, 1, 2])
    count = (reach(array) + stride - 1) // stride
    work = scope.declare("work", "real(8)", str(count))
    ours, theirs = f"{start_of(scope, array)}, {stride}", f"{work}, 1"
    choices = [("dcopy", ours, theirs)] + [("dcopy", theirs, ours), ("dswap", ours, theirs)] * array.writable
    routine, source, target = scope.pick(choices)
    return Statement(
        [
            f"{work} = noise({count}, {scope.between(1, 9999)})",
            f"call {routine}({scope.spell(count)}, {source}, {target})",
            f"call show('{work}', bits({work}), {count})",
        ]
    )


def call(scope: Scope, make_body: BodyMaker) -> Statement:
    arrays = [(5 if array.beyond else 1, array) for array in scope.arrays if array.contiguous]
    if not arrays:
        return host_code.any_of_them(scope)
    array = scope.weighted(arrays)
    kinds: list[tuple[float, Callable[[Scope, Array, BodyMaker], Statement]]] = [
        (1.5 * (array.type in NUMERIC), as_scalar),
        (3, as_sequence),
        (1, as_characters),
        ((6 if array.beyond else 1) * (array.type == "real(8)"), to_blas),
    ]
    sharing = [other for other in dict.fromkeys(scope.arrays) if other.storage == array.storage and array.beyond]
    regions = [overwrite(scope, each) for each in sharing[:2] or [array]]
    # Then neither side has all of it.
    last = array.at([str(high) for _, high in array.bounds])
    patch = Statement([f"{last} = {stored(expression(scope, (), 0), array.type)}"])
    return Statement(
        [],
        [*regions, *[patch] * (array.writable and scope.chance(0.5)), scope.weighted(kinds)(scope, array, make_body)],
    )
