"""Statements that stay on the host, and must find the arrays that regions have left elsewhere."""

from dataclasses import replace

from assignments import to_element
from expressions import condition, expression, small
from program import Statement
from scope import AXES, Array, Index, Scope
from subscripts import element, placements, section, shape_within


def shown(array: Array, items: str) -> str:
    """A real zero's sign may depend on the order of a sum."""
    return items if array.type == "logical" else f"int({items})"


def formatted(scope: Scope) -> Statement:
    array = scope.pick(scope.arrays)
    scope = replace(scope, wildness=1, outputs=frozenset({array.storage}))
    items = element(scope, array) if scope.chance(0.5) else section(scope, array, (min(3, array.shape[0]),), False)
    if array.writable and array.type.startswith(("integer", "real")) and scope.chance(0.3):
        text = scope.name("text")
        reading = [f"character(9) :: {text} = '4 -7 12'", f"read ({text}, *) {items}"]
        return Statement(["block", *reading, "end block"])
    if scope.chance(0.2):
        index = Index(scope.local("q", shown=0), 1, 5, 0)
        value = small(expression(scope.with_index(index, 5), (), 0))
        return Statement([f"print *, (int({value.text}), {index.name} = 1, 5)"])
    return Statement([f"print *, {shown(array, items)}"])


def copy(scope: Scope) -> Statement:
    """From one section to another, through a file or by TRANSFER."""
    target = scope.pick(scope.writable_arrays())
    shape = shape_within(scope, target)[:1]
    source = scope.pick([array for array in scope.arrays if array.type == target.type and placements(array, shape)])
    if source.is_component_section or target.is_component_section:
        return formatted(scope)
    to, start = section(scope, target, shape, False), section(scope, source, shape, False)
    if scope.chance(0.3):
        return Statement([f"{to} = transfer({start}, {to})"])
    return Statement(["rewind (scratch)", f"write (scratch) {start}", "rewind (scratch)", f"read (scratch) {to}"])


def location(scope: Scope) -> Statement:
    shape = shape_within(scope, scope.pick(scope.arrays))
    value = small(expression(scope, shape, 1)).text
    mask = f", mask={condition(scope, shape)}" if scope.chance(0.3) else ""
    search = scope.pick([f"maxloc({value}{mask})", f"minloc({value}{mask})", f"findloc(int({value}), 3{mask})"])
    return Statement([f"print *, {search}"])


def few_elements(scope: Scope) -> list[Statement]:
    """A small body that reads and stores here and there."""
    scope = replace(scope, wildness=1)
    kinds = [(1, formatted), (1, to_element), (2, lookups)]
    statements = [scope.weighted(kinds)(scope) for _ in range(scope.between(1, 2))]
    for scalar in scope.scalars[:1]:
        store = f"{scalar.name} = {small(expression(replace(scope, arrays=()), (), 1)).text}"
        statements.append(
            Statement([store if scalar.writable and scope.chance(0.75) else f"print *, int({scalar.name})"])
        )
    return statements


def lookups(scope: Scope) -> Statement:
    """A loop over the elements that a list names, which prints them or gathers them."""
    array, index = scope.pick(scope.arrays), scope.local("k", shown=0)
    count, (low, high) = scope.pick([3, AXES[0]]), array.bounds[-1]
    places = scope.declare("places", "integer", str(count))
    item = array.at([*(str(scope.between(*bounds)) for bounds in array.bounds[:-1]), f"{places}({index})"])
    listing = f"{places} = {[scope.pick([scope.between(low, high), high]) for _ in range(count)]}"
    head = [listing, f"do {index} = 1, {scope.spell(count)}"]
    if count == 3:
        return Statement([*head, f"  print *, {shown(array, item)}", "end do"])
    found = scope.declare("found", array.type, str(count))
    return Statement([*head, f"  {found}({index}) = {item}", "end do", f"print *, {shown(array, found)}"])


def any_of_them(scope: Scope) -> Statement:
    return scope.weighted([(4, formatted), (1, copy), (1, location), (0.7, lookups)])(scope)
