"""Expressions of a given shape, each with a bound on its magnitude. The shape () is a scalar's."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from program import Home, Procedure, Statement
from scope import LARGE, NUMERIC, SMALL, Array, Index, Scalar, Scope, Shape
from subscripts import element, placements, section, shape_within


@dataclass(frozen=True)
class Value:
    text: str
    type: str
    bound: int


def literal(number: int, type: str) -> str:
    text = str(number) + {"integer": "", "integer(8)": "_8", "real": ".0", "real(8)": "d0"}[type]
    return f"({text})" if number < 0 else text


def converted(value: Value, type: str) -> str:
    pattern = {"integer": "int({})", "integer(8)": "int({}, 8)", "real": "real({})", "real(8)": "dble({})"}[type]
    return value.text if value.type == type else pattern.format(value.text)


def small(value: Value) -> Value:
    return value if value.bound <= SMALL else Value(f"mod({value.text}, {literal(97, value.type)})", value.type, 96)


def stored(value: Value, type: str) -> str:
    """The right side of an assignment to a variable of this type."""
    if type == "complex(8)":
        return f"{small(value).text}*(1, -1)"
    return f"{value.text} > 0" if type == "logical" else small(value).text


def loaded(scope: Scope, text: str, type: str, storage: str) -> Value:
    if type == "logical":
        return Value(f"merge(7, -2, {text})", "integer", 7)
    if type == "complex(8)":
        return Value(scope.pick([f"dble({text})", f"aimag(conjg({text}))"]), "real(8)", SMALL)
    if type not in NUMERIC:
        return Value(f"int({text})", "integer", SMALL)
    return small(Value(text, type, LARGE if storage in scope.swollen else SMALL))


def read(scope: Scope, array: Array, shape: Shape) -> Value:
    text = section(scope, array, shape) if shape else element(scope, array)
    return loaded(scope, text, array.type, array.storage)


def constructor(scope: Scope, shape: Shape) -> Value:
    count = math.prod(shape)
    name = scope.local("q", shown=0)
    item = small(expression(scope.with_index(Index(name, 1, max(count, 1), 0), count), (), 0))
    text = f"[({item.text}, {name} = 1, {scope.spell(count)})]"
    if len(shape) == 1 and count > 2 and scope.chance(0.3):
        rest = leaf(scope, (count - 1,))
        return Value(f"[{literal(5, rest.type)}, {rest.text}]", rest.type, max(rest.bound, 5))
    return replace(item, text=text if len(shape) == 1 else f"reshape({text}, {list(shape)})")


def leaf(scope: Scope, shape: Shape) -> Value:
    if shape:
        arrays = [array for array in scope.arrays if placements(array, shape)]
        return read(scope, scope.pick(arrays), shape) if arrays else constructor(scope, shape)
    if scope.arrays and scope.chance(0.65):
        return read(scope, scope.pick(scope.arrays), ())
    if scope.scalars and scope.chance(0.7):
        scalar = scope.pick(scope.scalars)
        return loaded(scope, scalar.name, scalar.type, scalar.storage or scalar.name)
    if scope.indices and scope.chance(0.7):
        index = scope.pick(scope.indices)
        return Value(index.name, "integer", max(abs(index.low), abs(index.high)))
    number = scope.between(-5, 9)
    return Value(literal(number, "integer"), "integer", abs(number))


def condition(scope: Scope, shape: Shape = ()) -> str:
    masks = [array for array in scope.arrays if array.type == "logical" and (not shape or placements(array, shape))]
    if masks and scope.chance(0.3):
        return section(scope, scope.pick(masks), shape) if shape else element(scope, scope.pick(masks))
    if scope.chance(0.15):
        return f"({condition(scope, shape)} {scope.pick(['.and.', '.or.', '.neqv.'])} {condition(scope, shape)})"
    if not shape and scope.indices and scope.chance(0.25):
        index = scope.pick(scope.indices)
        edge = scope.spell(scope.between(index.low, index.high))
        return scope.pick([f"mod({index.name}, 2) == 0", f"{index.name} > {edge}", f"{index.name} /= {edge}"])
    left = leaf(scope, shape)
    right = leaf(scope, scope.pick([shape, ()])).text if scope.chance(0.4) else str(scope.between(-30, 30))
    return f"{left.text} {scope.pick(['<', '<=', '>', '>=', '>', '/='])} {right}"


def arithmetic(scope: Scope, shape: Shape, depth: int) -> Value:
    left, right = expression(scope, shape, depth), expression(scope, shape if scope.chance(0.7) else (), depth)
    operator = scope.pick("++--*")
    if left.bound + right.bound > LARGE or (operator == "*" and left.bound * right.bound > LARGE):
        left, right = small(left), small(right)
    bound = left.bound * right.bound if operator == "*" else left.bound + right.bound
    return Value(f"({left.text} {operator} {right.text})", max(left.type, right.type, key=NUMERIC.index), bound)


def elemental(scope: Scope, shape: Shape, depth: int) -> Value:
    left, other = small(expression(scope, shape, depth)), small(leaf(scope, scope.pick([shape, ()])))
    a, b, type = left.text, converted(other, left.type), left.type
    choices = [
        (f"max({a}, {b})", SMALL),
        (f"min({a}, {b})", SMALL),
        (f"abs({a})", SMALL),
        (f"(-{a})", SMALL),
        (f"dim({a}, {b})", 2 * SMALL),
        (f"({a}**2)", SMALL * SMALL),
        (f"modulo({a}, {literal(scope.pick([7, -7, 16]), type)})", 16),
        (f"merge({a}, {b}, {condition(scope, shape)})", SMALL),
    ]
    if type.startswith("integer"):
        choices += [(f"({a}/3)", 33), (f"sign({a}, {b})", SMALL), (f"{scope.pick(['iand', 'ieor'])}({a}, {b})", 128)]
    else:
        choices += [(f"{scope.pick(['aint', 'anint'])}({a}*0.25)", 25)]
    text, bound = scope.pick(choices)
    return Value(text, type, bound)


def function(scope: Scope, shape: Shape, depth: int) -> Value:
    """A reference to a new elemental function."""
    arguments = [small(expression(scope, shape, depth)), small(leaf(scope, ()))]
    home = Home.LIBRARY if scope.procedure.home == Home.LIBRARY else scope.pick([Home.LIBRARY, Home.MODULE])
    if scope.procedure.home.is_external or scope.calls > 0:
        home = Home.LIBRARY
    name, type = scope.name("f", is_global=True), scope.pick(NUMERIC)
    dummies = tuple(Scalar(dummy, value.type, False) for dummy, value in zip("xy", arguments, strict=True))
    callee = Procedure(name, home, f"elemental {type} function {name}(x, y)")
    callee.dummies = [f"{dummy.type}, intent(in) :: {dummy.name}" for dummy in dummies]
    inside = Scope(scope.dice, scope.case, callee, scope.serials, scalars=dummies, calls=2, pure=True)
    first = Statement([f"{name} = {stored(expression(inside, (), 1), type)}"])
    callee.dummies.append(f"{name} = x")
    callee.body = [Statement([f"if ({condition(inside)}) return"]), first]
    scope.case.procedures.append(callee)
    return Value(f"{name}({arguments[0].text}, {arguments[1].text})", type, SMALL)


def array_function(scope: Scope, shape: Shape, depth: int) -> Value:
    """A reference to a new pure function of an array."""
    source = shape or (shape_within(scope, scope.pick(scope.arrays)) if scope.arrays else ())
    if not source or 0 in source:
        return leaf(scope, shape)
    argument = small(expression(scope, source, depth))
    name, type = scope.name("f", is_global=True), scope.pick(NUMERIC)
    dummy = Array("x({})", argument.type, tuple((1, count) for count in source), "x", "x", False, False)
    deferred = ", ".join(":" * len(source))
    extents = ", ".join(f"size(x, {axis + 1})" for axis in range(len(source)))
    result = scope.pick([f" :: r({extents})", f", allocatable :: r({deferred})"]) if shape else " :: r"
    callee = Procedure(name, Home.LIBRARY, f"pure function {name}(x) result(r)")
    callee.dummies = [f"{argument.type}, intent(in) :: x({deferred})", type + result]
    inside = Scope(scope.dice, scope.case, callee, scope.serials, (dummy,), trips=scope.trips, calls=2, pure=True)
    value = expression(inside, shape, 2) if shape else reduction(inside, (), 1)
    callee.ending = [f"r = {stored(value, type)}"]
    scope.case.procedures.append(callee)
    return Value(f"{name}({argument.text})", type, SMALL)


def reduction(scope: Scope, shape: Shape, depth: int) -> Value:
    """A reduction of a whole array, or along one dimension."""
    if not scope.arrays or 0 in shape or len(shape) > 2:
        return leaf(scope, shape)
    if shape:
        axis = scope.between(0, len(shape))
        source = (*shape[:axis], scope.pick([3, 4, 10, 36]), *shape[axis:])
        along = f", dim={axis + 1}"
    else:
        source = shape_within(scope, scope.pick(scope.arrays))
        along = ""
    if not scope.affords(source) or not any(placements(array, source) for array in scope.arrays):
        return leaf(scope, shape)
    value, mask, count = small(expression(scope, source, depth)), condition(scope, source), math.prod(source)
    masked = f", mask={mask}" if scope.chance(0.3) else ""
    choices = [
        (4, Value(f"sum({value.text}{along}{masked})", value.type, LARGE)),
        (2, Value(f"{scope.pick(['maxval', 'minval'])}({value.text}{along})", value.type, SMALL)),
        (1, Value(f"count({mask}{along})", "integer", count)),
        (1, Value(f"merge(1, 2, {scope.pick(['any', 'all'])}({mask}{along}))", "integer", 2)),
        (0.3, Value(f"iparity({converted(value, 'integer')}{along}{masked})", "integer", 128)),
    ]
    if shape or len(source) == 1:
        where = f"{along or ', dim=1'}{masked}{', back=.true.' if scope.chance(0.2) else ''}"
        choices += [
            (1.5, Value(f"{scope.pick(['maxloc', 'minloc'])}({value.text}{where})", "integer", count)),
            (0.5, Value(f"findloc({value.text}, {literal(scope.between(0, 9), value.type)}{where})", "integer", count)),
        ]
    if len(source) == 1:
        other = converted(small(leaf(scope, source)), value.type)
        choices.append((1.5, Value(f"dot_product({value.text}, {other})", value.type, LARGE)))
    return small(scope.weighted(choices))


def rearranged(scope: Scope, shape: Shape, depth: int) -> Value:
    if 0 in shape:
        return leaf(scope, shape)
    axis = scope.between(0, len(shape) - 1)
    by = f"{scope.spell(scope.pick([1, -1, 2, -3, 0, 41]))}, dim={axis + 1}"
    choices: list[tuple[str, Shape]] = [("cshift({}, " + by + ")", shape), ("eoshift({}, " + by + ")", shape)]
    if len(shape) > 1:
        choices += [
            (f"spread({{}}, {axis + 1}, {scope.spell(shape[axis])})", shape[:axis] + shape[axis + 1 :]),
            (f"reshape({{}}, {list(shape)})", scope.pick([shape[::-1], (math.prod(shape),)])),
        ]
    if len(shape) == 2:
        choices += [("transpose({})", shape[::-1])] * 2
    pattern, source = scope.pick(choices)
    value = expression(scope, source, depth)
    return replace(value, text=pattern.format(value.text))


def product(scope: Scope, shape: Shape, depth: int) -> Value:
    inner = scope.pick([3, 10, 36])
    if 0 in shape or len(shape) > 2 or not scope.affords((*shape, inner)):
        return leaf(scope, shape)
    shapes = ((inner,), (inner, *shape)) if len(shape) == 1 and scope.chance(0.3) else None
    first, second = shapes or ((shape[0], inner), (inner, *shape[1:]))
    # libgfortran 12's MATMUL may crash on a negative stride.
    scope = replace(scope, strides=(1, 1, 2))
    left, right = small(leaf(scope, first)), small(leaf(scope, second))
    return Value(f"matmul({left.text}, {converted(right, left.type)})", left.type, inner * SMALL * SMALL)


def expression(scope: Scope, shape: Shape, depth: int = 2) -> Value:
    if depth == 0 or scope.chance(0.2):
        return leaf(scope, shape)
    kinds: list[tuple[float, Callable[[Scope, Shape, int], Value]]] = [
        (10, arithmetic),
        (3, elemental),
        (0.7, reduction),
    ]
    if scope.calls < 2:
        kinds += [(0.5, function), (0.4, array_function)]
    if shape:
        kinds += [(2, rearranged), (0.4, product), (0.3, lambda scope, shape, _: constructor(scope, shape))]
    return scope.weighted(kinds)(scope, shape, depth - 1)
