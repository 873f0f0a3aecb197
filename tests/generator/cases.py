"""Whole cases: runs of loops and array statements, with the host's own accesses between them."""

import random
from collections.abc import Callable
from dataclasses import replace

import assignments
import calls
import early_exits
import effects
import floating_point
import host_code
import mismatches
from expressions import condition, expression, small, stored
from loops import loop_nest
from outer_loops import outer_loop
from program import Case, Home, Procedure, Statement
from scope import AXES, NUMERIC, Index, Scalar, Scope
from storage import named, populate
from subscripts import element, placements, section, shape_within


def call(scope: Scope) -> Statement:
    return calls.call(scope, lambda inside: body(inside, 1, 2 if scope.indices else 3))


def hazard(scope: Scope) -> Statement:
    """What a careless translation gets wrong, here or in a callee."""

    def inner_body(inside: Scope) -> list[Statement]:
        return body(inside, 1, 2)

    may_call = scope.calls < 2
    may_mismatch = may_call and scope.procedure.home.is_in_main_file
    kinds: list[tuple[float, Callable[[Scope], Statement]]] = [
        (6 * may_mismatch, lambda scope: mismatches.call(scope, inner_body)),
        (2.5 * may_call, lambda scope: effects.function_with_effects(scope, inner_body)),
        (1.5 * may_call, lambda scope: effects.static_local(scope, inner_body)),
        (3 * may_call, lambda scope: calls.call(scope, lambda inside: [hazard(inside)])),
        (2, lambda scope: early_exits.error_exit(scope, call)),
        (0.7, early_exits.unbounded_search),
        (0.7, early_exits.untaken_branch),
        (1, lambda scope: floating_point.exception_flags(scope, nest) if scope.case.may_read_flags else nest(scope)),
        (0.8, floating_point.rounding_mode),
        (0.6, floating_point.halting_mode),
        (1.5, floating_point.extremum_with_nans),
        (0.4, floating_point.balanced_product),
    ]
    return scope.weighted(kinds)(scope)


def nest(scope: Scope) -> Statement:
    return loop_nest(scope, call)


def neighbours(scope: Scope) -> Statement:
    """Statements over one shape, with scalar code between them, which invite fusion."""
    array = scope.pick(scope.writable_arrays())
    shape = tuple(min(usual, extent) for usual, extent in zip(AXES, array.shape, strict=False))
    if not scope.affords(shape):
        return nest(scope)
    fitting = [other for other in scope.arrays if placements(other, shape)]
    scope = replace(scope, outputs=frozenset(other.storage for other in fitting), wildness=scope.pick([0, 0.05, 0.2]))

    def reduce(scope: Scope) -> Statement:
        totals = [scalar for scalar in scope.scalars if scalar.writable]
        value = small(expression(scope, shape, 1))
        name = scope.pick(totals).name
        first = f"{name} = {scope.pick(['sum', 'sum', 'maxval', 'minval'])}({value.text})"
        return Statement([first, f"{name} = mod(int({name}), 97)"])

    kinds: list[tuple[float, Callable[[Scope], Statement]]] = [
        (6, lambda scope: assignments.to_section(scope, shape)),
        (4, lambda scope: loop_nest(scope, call, len(shape))),
        (2, reduce),
        (1, lambda scope: assignments.where(scope, shape)),
        (1.5, lambda scope: assignments.to_scalar(replace(scope, arrays=scope.arrays if scope.chance(0.3) else ()))),
        (0.4, assignments.to_element),
    ]
    return Statement([], [scope.weighted(kinds)(scope) for _ in range(scope.between(2, 5))])


def sweep(scope: Scope) -> Statement:
    """A loop around one array statement, whose columns may depend on one another at other rows."""
    array = scope.pick(scope.writable_arrays())
    if len(array.bounds) < 2 or not scope.affords(AXES[:2]):
        return nest(scope)
    index = Index(scope.local("j"), 1, min(AXES[1], array.shape[1]), 1)
    inside = replace(
        scope.with_index(index, index.high), arrays=(array,), outputs=frozenset({array.storage}), wildness=0.7
    )
    statement = scope.pick([assignments.to_section] * 3 + [assignments.where])(inside, (min(AXES[0], array.shape[0]),))
    return Statement([f"do {index.name} = 1, {scope.spell(index.high)}"], [statement], ["end do"])


def time_loop(scope: Scope) -> Statement:
    name = scope.local("step")
    inside = scope.with_index(Index(name, 1, 3), 3)
    label, advance = scope.name(""), f"{name} = {name} + 1"
    head, tail = scope.weighted(
        [
            (3, ([f"do {name} = 1, {scope.spell(3)}"], ["end do"])),
            (1, ([f"{name} = 0", f"do while ({name} < 3 .and. {condition(scope)})", advance], ["end do"])),
            (1, ([f"{name} = 0", f"{label} {advance}"], [f"if ({name} < 3) go to {label}"])),
        ]
    )
    return Statement(head, body(inside, 2, 3), tail)


def branch(scope: Scope) -> Statement:
    statements = [*body(scope, 1, 2), Statement([f"else if ({condition(scope)}) then"]), *body(scope, 1, 1)]
    return Statement([f"if ({condition(scope)}) then"], statements, ["end if"])


def associate(scope: Scope) -> Statement:
    array = scope.pick(scope.arrays)
    if array.is_component_section or array.type not in NUMERIC:
        return nest(scope)
    shape, name = shape_within(scope, array), scope.name("z")
    selector = section(scope, replace(array, whole=None), shape, vectors=False)
    view = replace(
        named(name, array.type, tuple((1, count) for count in shape)), storage=array.storage, contiguous=False
    )
    others = tuple(other for other in scope.arrays if other.storage != array.storage)
    # gfortran 12 passes a section of such a name as if its first stride were 1, so others get no calls.
    has_unit_stride = array.contiguous and selector.split(",")[0].count(":") == 1
    views = [replace(view, writable=array.writable)] * 2
    inside = replace(scope, arrays=(*others, *views), moves=(), calls=1 if has_unit_stride else 2)
    return Statement([f"associate ({name} => {selector})"], body(inside, 1, 2), ["end associate"])


def associate_element(scope: Scope) -> Statement:
    array, name = scope.pick(scope.arrays), scope.name("z")
    scalars = (*scope.scalars, *[Scalar(name, array.type, False, array.storage)] * 3)
    inside = replace(scope, scalars=scalars, moves=(), calls=2)
    return Statement([f"associate ({name} => {element(scope, array)})"], body(inside, 1, 2), ["end associate"])


def block(scope: Scope) -> Statement:
    """With an array of its own, whose storage a later one may take."""
    shape, name, type = shape_within(scope, scope.pick(scope.arrays)), scope.name("w"), scope.pick(NUMERIC)
    array = named(name, type, tuple((1, count) for count in shape))
    extents = ", ".join(scope.spell(count) for count in shape)
    deferred = f"{type}, allocatable :: {name}({', '.join(':' * len(shape))})"
    head = ["block", scope.pick([f"{type} :: {name}({extents})", deferred])]
    head.append(f"{name} = {stored(expression(scope, shape), type)}")
    inside = replace(scope, arrays=(*scope.arrays, array, array), calls=max(scope.calls, 1))
    return Statement(head, body(inside, 1, 2), ["end block"])


def body(scope: Scope, least: int, most: int) -> list[Statement]:
    is_outermost = scope.trips == 1 and scope.calls == 0
    kinds: list[tuple[float, Callable[[Scope], Statement]]] = [
        (8, nest),
        (4, neighbours),
        (2 * (not scope.indices), sweep),
        (4, assignments.to_section),
        (1.2, assignments.where),
        (1.2, assignments.forall),
        (2, assignments.to_scalar),
        (2, lambda scope: assignments.to_element(replace(scope, wildness=1))),
        (3 * scope.may_print, host_code.any_of_them),
        (3 * (scope.calls < 2), call),
        ((12 if is_outermost else 2) * (scope.trips <= 3), hazard),
        (2.5 * bool(scope.moves), lambda scope: Statement(scope.pick(scope.moves)(scope))),
        (1.2 * is_outermost, time_loop),
        (0.6 * is_outermost, branch),
        (0.6 * is_outermost, associate),
        (0.4 * is_outermost, associate_element),
        (0.8 * (scope.trips <= 3 and len(scope.arrays) < 9), block),
        (0.3 * (not scope.pure), assignments.random_numbers),
        (0.4 * (scope.calls > 0), lambda scope: Statement([f"if ({condition(scope)}) return"])),
        (3 * is_outermost * bool(scope.grids), lambda scope: calls.pass_grid(scope, lambda inside: body(inside, 1, 3))),
        (0.6 * is_outermost, lambda scope: calls.internal_call(scope, lambda inside: body(inside, 1, 2))),
    ]
    return [scope.weighted(kinds)(scope) for _ in range(scope.between(least, most))]


def generate(seed: int, number: int) -> Case:
    name = f"case_{number}"
    procedure = Procedure(name, Home.MODULE, f"subroutine {name}")
    # A program that reads IEEE's flags anywhere runs all of its cases as written, so few may.
    case = Case(number, [procedure], may_read_flags=seed % 8 == 4)
    scope = populate(Scope(random.Random(f"{seed} {number}"), case, procedure))
    procedure.body = body(scope, 3, 6)
    procedure.body += [outer_loop(scope) for _ in range(scope.pick([0, 0, 1, 2]))]
    return case
