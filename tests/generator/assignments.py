"""Assignments of every kind: to elements, scalars and sections, under WHERE and in FORALL."""

from dataclasses import replace

from expressions import Value, condition, converted, expression, reduction, small, stored
from program import Statement
from scope import AXES, SMALL, Array, Index, Scope, Shape
from subscripts import element, placements, section, shape_within, shifted


def to_element(scope: Scope) -> Statement:
    arrays = scope.writable_arrays()
    # A store that leaves out a loop's index keeps that loop serial.
    rank = max((index.axis + 1 for index in scope.indices), default=0)
    array = scope.pick([array for array in arrays if len(array.bounds) >= rank] or arrays)
    return Statement([f"{element(scope, array)} = {stored(expression(scope, ()), array.type)}"])


def to_scalar(scope: Scope) -> Statement:
    scalars = [scalar for scalar in scope.scalars if scalar.writable]
    if not scalars:
        return to_element(scope)
    value = reduction(scope, (), 1) if scope.chance(0.5) else expression(scope, ())
    return Statement([f"{scope.pick(scalars).name} = {small(value).text}"])


def random_numbers(scope: Scope) -> Statement:
    reals = [array for array in scope.writable_arrays() if array.type.startswith("real")]
    if reals and not scope.indices:
        whole = scope.pick(reals).all
        return Statement([f"call random_number({whole})", f"{whole} = aint({whole}*99)"])
    drawn = scope.local("r", scope.pick(["real", "real(8)"]))
    array = scope.pick(scope.writable_arrays())
    value = stored(Value(f"int({drawn}*99)", "integer", SMALL), array.type)
    return Statement([f"call random_number({drawn})", f"{element(scope, array)} = {value}"])


def some_shape(scope: Scope) -> Shape:
    shape = shape_within(scope, scope.pick(scope.writable_arrays()))
    return (0, *shape[1:]) if scope.chance(0.02) else shape


def store(scope: Scope, shape: Shape) -> str:
    array = scope.pick([array for array in scope.writable_arrays() if placements(array, shape)])
    scope = replace(scope, outputs=scope.outputs | {array.storage})
    value = expression(scope, shape if scope.chance(0.93) else ())
    return f"{section(scope, array, shape)} = {stored(value, array.type)}"


def to_section(scope: Scope, shape: Shape | None = None) -> Statement:
    return Statement([store(scope, shape or some_shape(scope))])


def overwrite(scope: Scope, array: Array) -> Statement:
    """Likely a region, which leaves the array's values on the device."""
    if not array.writable or not scope.affords(array.shape):
        return Statement([])
    scope = replace(scope, outputs=frozenset({array.storage}), wildness=0)
    value = converted(small(expression(scope, array.shape, 1)), "integer")
    changed = Value(f"mod({scope.between(2, 9)}*{value} + 1, 97)", "integer", SMALL)
    return Statement([f"{array.all} = {stored(changed, array.type)}"])


def where(scope: Scope, shape: Shape | None = None, depth: int = 0) -> Statement:
    shape = shape or some_shape(scope)
    head = f"where ({condition(scope, shape)})"
    if scope.chance(0.4):
        return Statement([f"{head} {store(scope, shape)}"])
    body = [to_section(scope, shape) for _ in range(scope.between(1, 2))]
    if depth == 0 and scope.chance(0.2):
        body.append(where(scope, shape, 1))
    if scope.chance(0.3):
        body += [Statement([f"elsewhere ({condition(scope, shape)})"]), to_section(scope, shape)]
    if scope.chance(0.5):
        body += [Statement(["elsewhere"]), to_section(scope, shape)]
    return Statement([head], body, ["end where"])


def distinct_elements(scope: Scope, array: Array) -> tuple[Scope, str, str]:
    """Index ranges, and an element that is another for each of their values."""
    ranges, subscripts = [], []
    for axis, bounds in enumerate(array.bounds):
        count = min(AXES[axis], array.shape[axis])
        count = count if scope.affords((count,)) else 1
        index = Index(scope.local("i", shown=0), 1, count, axis)
        scope = scope.with_index(index, count)
        ranges.append(f"{index.name} = 1:{scope.spell(count)}{':2' if scope.chance(0.1) else ''}")
        subscripts.append(shifted(scope, index, bounds, scope.chance(0.3)) or "")
    return scope, ", ".join(ranges), array.at(subscripts)


def forall(scope: Scope) -> Statement:
    array = scope.pick(scope.writable_arrays())
    concurrent = scope.chance(0.4)
    inside, ranges, target = distinct_elements(replace(scope, outputs=frozenset({array.storage})), array)
    if concurrent:
        others = tuple(other for other in scope.arrays if other.storage != array.storage)
        inside = replace(inside, arrays=others)
    ranges += f", {condition(inside)}" if scope.chance(0.3) else ""
    body = [
        Statement([f"{target} = {stored(expression(inside, ()), array.type)}"]) for _ in range(scope.pick([1, 1, 2]))
    ]
    if concurrent:
        return Statement([f"do concurrent ({ranges})"], body, ["end do"])
    return Statement([f"forall ({ranges})"], body, ["end forall"])
