"""Calls of new subroutines, with every way of passing an array."""

import math
from collections.abc import Callable
from dataclasses import replace

from assignments import to_element
from program import Home, Procedure, Statement, Variable
from scope import NUMERIC, Array, Index, Scalar, Scope
from storage import declared, local_array, named, parts_of_grid
from subscripts import element, section, shape_within, subscript

BodyMaker = Callable[[Scope], list[Statement]]


def choose_home(scope: Scope) -> Home:
    external = [(1, Home.EXTERNAL), (0.7, Home.ELSEWHERE), (0.7, Home.FOREIGN)]
    if scope.procedure.home == Home.MODULE:
        return scope.weighted([(4, Home.MODULE), (2, Home.LIBRARY), *external])
    return scope.weighted([(4, Home.LIBRARY), *external])


def pass_array(scope: Scope, array: Array, name: str, inside: Scope) -> tuple[str, str, Array]:
    """The actual argument, the dummy's declaration, and the dummy."""
    shape = array.shape if scope.trips == 1 and scope.chance(0.5) else shape_within(scope, array)
    actual = section(scope, array, shape, vectors=False)
    style = scope.pick(["explicit", "size"] + ["shape"] * 3 * (inside.procedure.home in (Home.MODULE, Home.LIBRARY)))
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
    elif style == "shape":
        spans, dummy = [f"{low}:"] * len(shape), replace(dummy, contiguous=False)
        attributes += ", contiguous" * scope.chance(0.15)
    return actual, f"{array.type}{attributes} :: {name}({', '.join(spans)})", dummy


def call(scope: Scope, make_body: BodyMaker) -> Statement:
    """No two arguments overlap unless both are only read, and the callee reaches none by another name."""
    usable = [array for array in scope.arrays if array.storage not in scope.swollen]
    outputs = [array for array in scope.writable_arrays() if array in usable]
    if not outputs:
        return Statement(["continue"])
    arrays = [scope.pick(outputs)]
    for array in [scope.pick(usable) for _ in range(scope.between(1, 3))]:
        if all(other.storage != array.storage or not other.writable for other in arrays):
            is_shared = any(other.storage == array.storage for other in arrays)
            arrays.append(replace(array, writable=array.writable and not is_shared and scope.chance(0.3)))
    taken = {array.storage for array in arrays}

    name = scope.name("sub", is_global=True)
    callee = Procedure(name, choose_home(scope), "")
    scope.case.procedures.append(callee)
    inside = Scope(scope.dice, scope.case, callee, scope.serials, trips=scope.trips, calls=scope.calls + 1)
    inside.sizes = scope.sizes
    pairs = [(size, size) for size, _ in scope.sizes]
    callee.dummies = [f"integer, intent(in) :: {size}" for size, _ in scope.sizes]
    for array in arrays:
        dummy_name = scope.name("x")
        actual, declaration, dummy = pass_array(scope, array, dummy_name, inside)
        pairs.append((actual, dummy_name))
        callee.dummies.append(declaration)
        inside.arrays += (dummy,)

    spare = [array for array in usable if array.storage not in taken and array.type in NUMERIC]
    scalars = [scalar for scalar in scope.scalars if scalar.name not in scope.swollen]
    if spare and scope.chance(0.5):
        array = scope.pick(spare)
        taken.add(array.storage)
        scalars = [Scalar(element(scope, array), array.type, array.writable)]
    if scalars:
        scalar, dummy_name = scope.pick(scalars), scope.name("y")
        pairs.append((scalar.name, dummy_name))
        writable = scalar.writable and (not scope.indices or scope.chance(0.2))
        callee.dummies.append(f"{scalar.type}{'' if writable else ', intent(in)'} :: {dummy_name}")
        inside.scalars = (Scalar(dummy_name, scalar.type, writable),)
    type = scope.pick(NUMERIC)
    inside.scalars += (Scalar(inside.local("s", type), type),)

    if scope.calls == 0 and not scope.indices:
        see_globals(inside, [pair for pair in scope.visible if pair[0].storage not in taken])
    if scope.chance(0.3):
        inside.arrays += (automatic_array(inside, inside.arrays[0]),)
    dummies = [dummy for _, dummy in pairs]
    callee.body = make_body(inside)
    has_interface = callee.home in (Home.MODULE, Home.LIBRARY)
    if has_interface and scope.chance(0.2):
        dummies.append(use_absent_array(inside))
    callee.header = f"subroutine {name}({', '.join(dummies)})"
    actuals = ", ".join(actual for actual, _ in pairs)
    if scope.chance(0.9):
        return Statement([f"call {name}({actuals})"])
    pointer = scope.name("via")
    declarations = [f"procedure({name if has_interface else ''}), pointer :: {pointer}"]
    scope.procedure.variables.append(Variable(pointer, declarations + [f"external {name}"] * (not has_interface)))
    return Statement([f"{pointer} => {name}", f"call {pointer}({actuals})"])


def use_absent_array(inside: Scope) -> str:
    name, output = inside.name("absent"), inside.arrays[0]
    inside.procedure.dummies.append(f"{output.type}, optional :: {name}({inside.pick([':', '100'])})")
    index = Index(inside.local("i"), 1, output.shape[0], 0)
    looping = replace(inside.with_index(index), outputs=frozenset({output.storage}), wildness=0)
    guarded = Statement([f"if (present({name})) {element(looping, output)} = {name}({index.name})"])
    head = f"do {index.name} = 1, {inside.spell(index.high)}"
    inside.procedure.body.append(Statement([head], [to_element(looping), guarded], ["end do"]))
    return name


def pass_grid(scope: Scope, make_body: BodyMaker) -> Statement:
    name, dummy = scope.name("sub", is_global=True), scope.name("x")
    callee = Procedure(name, choose_home(scope), f"subroutine {name}({dummy})")
    is_polymorphic = callee.home in (Home.MODULE, Home.LIBRARY) and scope.chance(0.5)
    callee.dummies = [f"{'class' if is_polymorphic else 'type'}(grid) :: {dummy}"]
    scope.case.procedures.append(callee)
    inside = Scope(scope.dice, scope.case, callee, scope.serials, tuple(parts_of_grid(dummy)), calls=1)
    inside.scalars = (Scalar(inside.local("s"), "integer"),)
    callee.body = make_body(inside)
    return Statement([f"call {name}({scope.pick(scope.grids)})"])


def see_globals(inside: Scope, visible: list[tuple[Array, Variable | None]]) -> None:
    for array, variable in visible:
        inside.arrays += (array,)
        if variable and variable not in inside.procedure.variables:
            inside.procedure.variables.append(variable)


def automatic_array(inside: Scope, like: Array) -> Array:
    array = local_array(inside, like.type, like.bounds)
    spans = ", ".join(f"{low}:{inside.spell(high)}" for low, high in like.bounds)
    variable = inside.procedure.variables[-1]
    variable.declarations = [variable.declarations[0].replace(f"({declared(like.bounds)})", f"({spans})")]
    return array


def internal_call(scope: Scope, make_body: BodyMaker) -> Statement:
    """A subroutine that reaches its host's variables."""
    name = scope.name("inner")
    callee = Procedure(name, Home.INTERNAL, f"subroutine {name}")
    scope.procedure.internals.append(callee)
    scope.case.procedures.append(callee)
    callee.body = make_body(replace(scope, procedure=callee, indices=(), calls=1))
    return Statement([f"call {name}"])
