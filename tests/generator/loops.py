"""Loop nests, with and without dependences."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import assignments
from expressions import condition, converted, expression, literal, small, stored
from program import Statement
from scope import AXES, NUMERIC, Array, Index, Scalar, Scope, plus
from storage import local_array
from subscripts import element, gathered

Maker = Callable[[Scope], Statement]


@dataclass
class Nest:
    """What the statements of one nest share."""

    call: Maker
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    sums: list[Scalar] = field(default_factory=list)
    bins: list[Array] = field(default_factory=list)


def header(scope: Scope, axis: int, plain: bool = False) -> tuple[Scope, str]:
    name = scope.local("ijk"[axis])
    count = AXES[axis] if scope.affords((AXES[axis],)) else 2
    low, high, step = 1, count, 1
    if not plain:
        low, high = scope.pick([1, 1, 2, 0]), count + scope.pick([0, 0, -1, 1])
        step = scope.weighted([(12, 1), (2, -1), (1.5, 2), (0.5, -2), (0.5, 3)])
    first, last = (scope.spell(low) if scope.chance(0.2) else str(low)), scope.spell(high)
    outer = scope.pick(scope.indices) if scope.indices and not plain and scope.chance(0.2) else None
    if outer and scope.chance(0.3):
        first, step = f"{low} + modulo({outer.name}, 2)", 2
    elif outer and scope.chance(0.5):
        first, low = outer.name, min(outer.low, high)
    elif outer:
        last = f"min({outer.name}, {last})"
    elif scope.indices and not plain and scope.chance(0.15):
        first, last = scope.pick([first, gathered(scope, (low, low + 4))]), gathered(scope, (0, high))
    elif not plain and scope.chance(0.03):
        last = scope.spell(low - scope.between(0, 2))
    text = f"{first}, {last}" if step > 0 else f"{last}, {first}"
    text += f", {scope.spell(step)}" if step != 1 else ""
    return scope.with_index(Index(name, min(low, high), high, axis), high - low + 1), f"do {name} = {text}"


def accumulate(scope: Scope, nest: Nest) -> Statement:
    total = scope.pick(nest.sums)
    name = total.name
    quiet = replace(scope, scalars=tuple(each for each in scope.scalars if each not in nest.sums))
    term = converted(small(expression(scope if scope.chance(0.05) else quiet, (), 1)), total.type)
    # Mostly one operator for each variable, as a reduction needs.
    kind = sum(map(ord, name)) % 8 if scope.chance(0.93) else scope.between(0, 7)
    if kind == 7:
        place = scope.local("at", shown=1)
        updates = [f"  {name} = {term}", f"  {place} = {scope.pick(scope.indices).name}"]
        return Statement([f"if ({term} {scope.pick(['>', '>=', '<', '<='])} {name}) then", *updates, "end if"])
    if kind == 6:
        return Statement([f"{name} = {scope.pick(['max', 'min'])}({name}, {term})"])
    if kind == 5:
        return Statement([f"if ({term} > {name}) {name} = {term}"])
    update = scope.pick([f"{name} + {term}", f"{term} + {name}", f"{name} - {term}"])
    return Statement([f"{f'if ({condition(quiet)}) ' if scope.chance(0.25) else ''}{name} = {update}"])


def scatter(scope: Scope, nest: Nest) -> Statement:
    array = scope.pick(nest.bins)
    others = tuple(other for other in scope.arrays if other.storage != array.storage or scope.chance(0.05))
    target = element(replace(scope, wildness=0.6, outputs=frozenset({array.storage})), array)
    source = target if scope.chance(0.75) else element(replace(scope, wildness=1), array)
    term = small(expression(replace(scope, arrays=others), (), 1)).text
    return Statement([f"{target} = {source} {scope.pick('++-')} {term}"])


def private_scalar(scope: Scope, nest: Nest) -> Statement:
    type = scope.pick(NUMERIC)
    scalar = Scalar(scope.local("t", type), type)
    inside = replace(scope, scalars=(*scope.scalars, *[scalar] * 4))
    guard = f"if ({condition(scope)}) " if scope.chance(0.15) else ""
    value = small(expression(inside if scope.chance(0.05) else scope, ())).text
    return Statement([f"{guard}{scalar.name} = {value}"], body(inside, nest, 2))


def derived_index(scope: Scope, nest: Nest) -> Statement:
    index, name, offset = scope.pick(scope.indices), scope.local("m"), scope.between(-1, 1)
    inside = scope.with_index(Index(name, index.low + offset, index.high + offset, index.axis))
    return Statement([f"{name} = {plus(index.name, offset)}"], body(inside, nest, 2))


def counter(scope: Scope, nest: Nest) -> Statement:
    """An induction variable or, under a condition, a compaction."""
    name, step = scope.local("c", shown=0.7), scope.pick([1, 1, 1, 2, -1])
    nest.before.append(f"{name} = 0")
    inside = scope.with_index(Index(name, min(0, step * scope.trips), max(0, step * scope.trips), 0))
    advance = [f"{name} = {plus(name, step)}"]
    head, tail = (advance, []) if scope.chance(0.7) else ([], advance)
    if scope.chance(0.5):
        head, tail = [f"if ({condition(scope)}) then", *head], [*tail, "end if"]
    return Statement(head, [assignments.to_element(inside)], tail)


def work_array(scope: Scope, nest: Nest) -> Statement:
    """An array that each iteration fills, perhaps not wholly, and then reads."""
    count = scope.pick([3, 4, 10])
    array = local_array(scope, scope.pick(NUMERIC), ((1, count),))
    name = scope.local("m")
    filling = scope.with_index(Index(name, 1, count), count)
    last = scope.spell(count - scope.chance(0.15))
    fill = [
        f"do {name} = 1, {last}",
        f"  {array.at([name])} = {stored(expression(filling, (), 1), array.type)}",
        "end do",
    ]
    if scope.chance(0.4):
        fill = [f"{array.all} = {stored(expression(scope, (count,), 1), array.type)}"]
    return Statement(fill, body(replace(scope, arrays=(*scope.arrays, *[replace(array, writable=False)] * 4)), nest, 1))


def branch(scope: Scope, nest: Nest) -> Statement:
    first, second = body(scope, nest, 1), body(scope, nest, 1)
    label = scope.name("")
    selector = converted(small(expression(scope, (), 0)), "integer")
    return scope.pick(
        [
            Statement([f"if ({condition(scope)}) then"], first, ["end if"]),
            Statement([f"if ({condition(scope)}) then"], [*first, Statement(["else"]), *second], ["end if"]),
            Statement([f"if ({condition(scope)}) go to {label}"], first, [f"{label} continue"]),
            Statement(
                [f"select case ({selector})", "case (:-20, 3)"],
                [*first, Statement([scope.pick(["case default", "case (10:60)"])]), *second],
                ["end select"],
            ),
        ]
    )


def jump(scope: Scope, nest: Nest) -> Statement:
    value = small(expression(scope, (), 0)).text
    choices = [(4.0, f"if ({condition(scope)}) cycle"), (1, f"if ({value} > 80) exit")]
    choices.append((1.5, f"if ({value} > 100) error stop 'too large'"))
    return Statement([scope.weighted(choices)])


def inner_while(scope: Scope, nest: Nest) -> Statement:
    name = scope.local("m")
    inside = scope.with_index(Index(name, 0, 3), 4)
    start = f"{name} = modulo({converted(expression(scope, (), 0), 'integer')}, 5)"
    return Statement([start, f"do while ({name} > 0)", f"  {name} = {name} - 1"], body(inside, nest, 1), ["end do"])


def inner_loop(scope: Scope, nest: Nest) -> Statement:
    taken = {index.axis for index in scope.indices}
    inside, head = header(scope, scope.pick([axis for axis in range(2) if axis not in taken] or [2]))
    if scope.chance(0.5):
        return Statement([head], body(inside, nest, 2), ["end do"])
    type = scope.pick(NUMERIC)
    total = Scalar(scope.local("t", type), type, writable=False)
    summing = [f"{total.name} = 0", head, f"  {total.name} = {total.name} + {small(expression(inside, (), 1)).text}"]
    after = replace(scope, scalars=(*scope.scalars, *[total] * 6), swollen=scope.swollen | {total.name})
    return Statement([*summing, "end do"], [assignments.to_element(after)])


def body(scope: Scope, nest: Nest, most: int) -> list[Statement]:
    def simple(maker: Maker) -> Callable[[Scope, Nest], Statement]:
        return lambda scope, _: maker(scope)

    has_room = scope.affords((10,))
    is_column = all(index.axis != 0 for index in scope.indices)
    kinds: list[tuple[float, Callable[[Scope, Nest], Statement]]] = [
        (10, simple(assignments.to_element)),
        (7 if nest.sums else 0, accumulate),
        (9 if nest.bins else 0, scatter),
        (2, private_scalar),
        (0.6, derived_index),
        (0.7 if scope.trips < 400 else 0, counter),
        (1.3, branch),
        (0.8, jump),
        (0.25, simple(assignments.random_numbers)),
        (0.15, simple(assignments.to_scalar)),
        (0.8 * has_room, work_array),
        (0.3 * has_room, inner_while),
        ((5 if is_column else 1) * has_room, inner_loop),
        ((4 if is_column else 0.2) * has_room, simple(assignments.to_section)),
        ((0.7 if is_column else 0) * has_room, simple(assignments.where)),
        ((2 if is_column else 0.5) * has_room * (scope.calls < 2), simple(nest.call)),
    ]
    return [scope.weighted(kinds)(scope, nest) for _ in range(scope.between(1, most))]


def loop_nest(scope: Scope, call: Maker, plain_rank: int = 0) -> Statement:
    """With `plain_rank`, that many loops with the usual bounds, so that it can be fused with its neighbours."""
    writable = scope.writable_arrays()
    outputs = [scope.pick(writable) for _ in range(scope.between(1, 2))]
    rank = plain_rank or min(len(array.bounds) for array in outputs)
    axes = list(range(rank))[::-1]
    if not plain_rank and rank > 1 and scope.chance(0.45):
        axes = scope.pick([axes[:-1], axes[:-1], axes[::-1], scope.dice.sample(axes, rank)])
    nest = Nest(call)
    scalars = [scalar for scalar in scope.scalars if scalar.writable]
    if scalars and scope.chance(0.35):
        nest.sums = [scope.pick(scalars) for _ in range(scope.between(1, 2))]
    if scope.chance(0.15):
        nest.bins = [array for array in [scope.pick(writable)] if array.type in NUMERIC]
    for name, type in dict.fromkeys([(s.name, s.type) for s in nest.sums] + [(a.all, a.type) for a in nest.bins]):
        nest.after.append(f"{name} = mod({name}, {literal(97, type)})")
    scope = replace(
        scope,
        outputs=frozenset(array.storage for array in outputs),
        swollen=scope.swollen | {total.name for total in nest.sums} | {array.storage for array in nest.bins},
        wildness=scope.pick([0, 0, 0.1, 0.25, 0.6]),
    )
    if scope.chance(0.6):
        # Without this, few totals would be reductions.
        scope = replace(scope, scalars=tuple(scalar for scalar in scope.scalars if scalar not in nest.sums))
    heads = []
    for axis in axes:
        scope, head = header(scope, axis, plain_rank > 0)
        heads.append(head)
    statements = body(scope, nest, 1 if plain_rank else 3)
    for head in reversed(heads[1:]):
        statements = [Statement([head], statements, ["end do"])]
    return Statement([*nest.before, heads[0]], statements, ["end do", *nest.after])
