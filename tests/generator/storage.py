"""The variables of a case, in every kind of storage."""

import math
from collections.abc import Callable
from dataclasses import replace

from expressions import condition, converted, expression, literal, small
from program import Variable
from scope import AXES, NUMERIC, Array, Index, Scalar, Scope
from subscripts import element, placements, section

Bounds = tuple[tuple[int, int], ...]


def declared(bounds: Bounds) -> str:
    return ", ".join(str(high) if low == 1 else f"{low}:{high}" for low, high in bounds)


def deferred(bounds: Bounds) -> str:
    return ", ".join(":" * len(bounds))


def fill(scope: Scope, array: Array) -> str:
    values = f"noise({math.prod(array.shape)}, {scope.between(1, 9999)})"
    values = f"reshape({values}, {list(array.shape)})" if len(array.bounds) > 1 else values
    ending = " > 0" if array.type == "logical" else "" if array.type.startswith("integer") else "*grain"
    return f"{array.all} = {values}{ending}"


def report(scope: Scope, array: Array) -> list[str]:
    # What is not printed may die on the device.
    if not scope.may_print or scope.chance(0.08):
        return []
    values = f"merge(1, 0, {array.all})" if array.type == "logical" else f"bits(dble({array.all}))"
    return [f"call show('{array.all}', {values}, {math.prod(array.shape)})"]


def define(scope: Scope, name: str, arrays: list[Array], declarations: list[str], *setup: str) -> Variable:
    fills = [fill(scope, array) for array in arrays]
    variable = Variable(name, declarations, [*setup, *fills], [line for each in arrays for line in report(scope, each)])
    scope.procedure.variables.append(variable)
    return variable


def named(name: str, type: str, bounds: Bounds) -> Array:
    return Array(name + "({})", type, bounds, name, name)


def local_array(scope: Scope, type: str, bounds: Bounds, attributes: str = "") -> Array:
    name = scope.name("a")
    array = named(name, type, bounds)
    variable = define(scope, name, [array], [f"{type}{attributes} :: {name}({declared(bounds)})"])
    if scope.trips > 8:
        variable.setup = [f"{name} = {'.true.' if type == 'logical' else 1}"]
    return array


def plain(scope: Scope, type: str, bounds: Bounds) -> Scope:
    return replace(scope, arrays=(*scope.arrays, local_array(scope, type, bounds, scope.pick(["", "", ", save"]))))


def in_module(scope: Scope, type: str, bounds: Bounds) -> Scope:
    name = scope.name("g", is_global=True)
    array = named(name, type, bounds)
    if scope.chance(0.5):
        define(scope, name, [array], []).in_module = [f"{type} :: {name}({declared(bounds)})"]
    else:
        variable = define(scope, name, [array], [], f"allocate ({name}({declared(bounds)}))")
        variable.in_module = [f"{type}, allocatable :: {name}({deferred(bounds)})"]
    return replace(scope, arrays=(*scope.arrays, array), visible=(*scope.visible, (array, None)))


def in_common(scope: Scope, type: str, bounds: Bounds) -> Scope:
    name, other = scope.name("g", is_global=True), scope.name("h")
    arrays = [replace(named(each, type, bounds), storage=name) for each in (name, other)]
    declarations = [f"{type} :: {name}({declared(bounds)}), {other}({declared(bounds)})"]
    declarations.append(f"common /block_{name}/ {name}, {other}")
    define(scope, name, arrays, declarations)
    scope.procedure.variables.append(Variable(other, [f"! {other} is beside {name}"]))
    visible = [(array, Variable(name, declarations)) for array in arrays]
    count = math.prod(arrays[0].shape)
    if scope.chance(0.5):
        # The callees divide the block in another way.
        split = scope.pick([2 * count, 2 * count, count // 2, count + 1])
        parts = [(scope.name("h"), size) for size in (split, 2 * count - split) if size]
        layout = [f"{type} :: {', '.join(f'{part}({size})' for part, size in parts)}"]
        layout.append(f"common /block_{name}/ {', '.join(part for part, _ in parts)}")
        views = [replace(named(part, type, ((1, size),)), storage=name) for part, size in parts]
        visible = [(view, Variable(name, layout)) for view in views]
        scope.procedure.variables += [Variable(part, [f"! {part} lies over {name}"]) for part, _ in parts]
    arrays[0] = replace(arrays[0], beyond=count)
    if scope.chance(0.3):
        across, first = scope.name("e"), arrays[0].at([str(low) for low, _ in bounds])
        overlay = [f"{type} :: {across}({2 * count})", f"equivalence ({across}(1), {first})"]
        scope.procedure.variables.append(Variable(across, overlay))
        arrays.append(replace(named(across, type, ((1, 2 * count),)), storage=name))
    return replace(scope, arrays=(*scope.arrays, *arrays), visible=(*scope.visible, *visible))


def equivalenced(scope: Scope, type: str, bounds: Bounds) -> Scope:
    whole, name = local_array(scope, type, ((1, 100),)), scope.name("e")
    start = scope.pick([1, 2, 41, 60])
    declarations = [f"{type} :: {name}(40)", f"equivalence ({name}(1), {whole.at([str(start)])})"]
    scope.procedure.variables.append(Variable(name, declarations))
    part = replace(named(name, type, ((1, 40),)), storage=whole.storage)
    return replace(scope, arrays=(*scope.arrays, whole, part))


def allocatable(scope: Scope, type: str, bounds: Bounds) -> Scope:
    names = first, second = scope.name("b"), scope.name("b")
    spare = scope.name("spare")
    arrays = [named(name, type, bounds) for name in names]
    for name, array in zip(names, arrays, strict=True):
        declaration = f"{type}, allocatable :: {name}({deferred(bounds)})"
        define(scope, name, [array], [declaration], f"allocate ({name}({declared(bounds)}))")
    scope.procedure.variables.append(Variable(spare, [f"{type}, allocatable :: {spare}({deferred(bounds)})"]))
    choices = [
        [f"call move_alloc({source}, {to})" for source, to in ((first, spare), (second, first), (spare, second))],
        [f"deallocate ({first})", f"{first} = {second}"],
        [f"deallocate ({second})", f"allocate ({second}, source={first})"],
        [f"deallocate ({first})", f"allocate ({first}, mold={second})", f"{first} = {second}"],
        [f"{spare} = {first}", f"{first} = {second}", f"call move_alloc({spare}, {second})"],
    ]
    return replace(scope, arrays=(*scope.arrays, *arrays), moves=(*scope.moves, lambda at: at.pick(choices)))


def growing(scope: Scope, type: str, bounds: Bounds) -> Scope:
    """An allocatable whose size the generator does not know."""
    name, type = scope.name("v"), scope.pick(NUMERIC)
    ending = [f"call show('{name}', int({name}), size({name}))", f"print *, lbound({name})"]
    scope.procedure.variables.append(
        Variable(name, [f"{type}, allocatable :: {name}(:)"], [f"{name} = [1, 2]"], ending)
    )

    def move(at: Scope) -> list[str]:
        shape = at.pick([(36,), (36,), (33,), (36, 10)])
        packed = f"pack({small(expression(at, shape, 1)).text}, {condition(at, shape)})"
        first = at.pick([packed, small(expression(at, shape[:1])).text])
        second = at.pick(
            [f"mod({name}*3, {literal(97, type)})", f"{name}(2:)", f"[{name}, -{name}]", f"pack({name}, {name} > 0)"]
        )
        # gfortran 12 leaves an empty array unallocated if it is assigned a section of itself.
        guard = f"if (size({name}) > 0) " if second.endswith("(2:)") else ""
        return [f"{name} = {first}", f"{guard}{name} = {second}", f"print *, size({name}), int(sum({name}))"]

    return replace(scope, moves=(*scope.moves, move))


def pointers(scope: Scope, type: str, bounds: Bounds) -> Scope:
    """Pointers into two targets, which may overlap each other in any way."""
    storage = scope.name("heap")
    targets = [replace(local_array(scope, type, bounds, ", target"), storage=storage) for _ in range(2)]
    shape = tuple(min(usual + 2, extent) for usual, extent in zip(AXES, targets[0].shape, strict=False))
    shape = shape[: scope.between(1, len(shape))]
    low = scope.pick([0, 1])
    own = tuple((low, low + count - 1) for count in shape)
    views = [replace(named(scope.name("p"), type, own), storage=storage, contiguous=False) for _ in range(2)]

    def point(at: Scope, view: Array) -> str:
        target = at.pick([target for target in targets if placements(target, shape)])
        wild = replace(at, arrays=tuple(targets), indices=(), outputs=frozenset({storage}), wildness=0.6)
        return f"{view.all}({', '.join([f'{low}:'] * len(shape))}) => {section(wild, target, shape, vectors=False)}"

    for view in views:
        declaration = f"{type}, pointer :: {view.all}({deferred(own)})"
        scope.procedure.variables.append(Variable(view.all, [declaration], [point(scope, view)]))
    moves = (*scope.moves, lambda at: [point(at, at.pick(views))])
    return replace(scope, arrays=(*scope.arrays, targets[0], *views), moves=moves)


def particles(scope: Scope, type: str, bounds: Bounds) -> Scope:
    name, bounds = scope.name("ps"), bounds[:2]
    parts = [("x", "real(8)"), ("tag", "integer"), ("v(1)", "real"), ("v(2)", "real"), ("v(3)", "real")]
    arrays = [Array(f"{name}({{}})%{part}", kind, bounds, name, f"{name}%{part}", True, False) for part, kind in parts]
    define(scope, name, arrays, [f"type(particle) :: {name}({declared(bounds)})"])
    whole = Array(name + "({})", "particle", bounds, name)

    def copy(at: Scope) -> list[str]:
        at = replace(at, wildness=0.8, outputs=frozenset({name}))
        return [f"{section(at, whole, (AXES[0],))} = {section(at, whole, (AXES[0],))}"]

    return replace(scope, arrays=(*scope.arrays, *arrays[:3]), moves=(*scope.moves, copy))


def component_pointers(scope: Scope, type: str, bounds: Bounds) -> Scope:
    """A pointer that steps through one component of an array's elements."""
    name, pointer, bounds = scope.name("cs"), scope.name("p"), bounds[:1]
    owner, parts = scope.pick([("cell", ("mass", "tag")), ("particle", ("x", "tag"))])
    arrays = [
        Array(f"{name}({{}})%{part}", kind, bounds, name, f"{name}%{part}", contiguous=False)
        for part, kind in zip(parts, ("real(8)", "integer"), strict=True)
    ]
    define(scope, name, arrays, [f"type({owner}), target :: {name}({declared(bounds)})"])
    target = scope.pick(arrays)
    pointing = f"{pointer} => {target.at([declared(bounds) if bounds[0][0] != 1 else ':'])}"
    scope.procedure.variables.append(Variable(pointer, [f"{target.type}, pointer :: {pointer}(:)"], [pointing]))

    def sweep(at: Scope) -> list[str]:
        """Only these statements use the pointer: libgfortran 12 takes its elements to be adjacent."""
        index = Index(at.local("i"), 1, AXES[0], 0)
        others = replace(at, arrays=tuple(array for array in at.arrays if array.storage != name))
        term = converted(small(expression(others.with_index(index, AXES[0]), (), 1)), "integer")
        item, place = f"{pointer}({index.name})", element(replace(at, wildness=1), target)
        loop = [f"do {index.name} = 1, {at.spell(AXES[0])}", f"  {item} = mod(int({item}) + {term}, 97)", "end do"]
        update = at.pick([loop, loop, [f"{pointer} = mod(3*int({pointer}) + 1, 97)"]])
        return [*update, at.pick([f"print *, int({place})", f"{place} = 5"]), f"print *, int(sum({pointer}))"]

    return replace(scope, arrays=(*scope.arrays, target), moves=(*scope.moves, sweep, sweep))


def pointer_components(scope: Scope, type: str, bounds: Bounds) -> Scope:
    """A component that points into an array, and a scalar pointer to one of its elements."""
    type, part = scope.pick([("integer", "numbers"), ("real(8)", "values")])
    target, name, one = local_array(scope, type, bounds, ", target"), scope.name("win"), scope.name("p")
    view = replace(named(f"{name}%{part}", type, ((1, AXES[0]),)), storage=target.storage, contiguous=False)

    def point(at: Scope) -> list[str]:
        wild = replace(at, arrays=(target,), indices=(), outputs=frozenset({target.storage}), wildness=0.6)
        return [f"{view.all} => {section(wild, target, view.shape, False)}", f"{one} => {element(wild, target)}"]

    declarations = [f"type(window) :: {name}", f"{type}, pointer :: {one}"]
    scope.procedure.variables += [Variable(name, declarations, point(scope)), Variable(one, [f"! {one} is by {name}"])]
    scalars = (*scope.scalars, Scalar(one, type, False, target.storage))
    return replace(scope, arrays=(*scope.arrays, target, view), scalars=scalars, moves=(*scope.moves, point))


def parts_of_grid(owner: str) -> list[Array]:
    return [
        named(f"{owner}%u", "real(8)", ((0, 39), (1, 12))),
        named(f"{owner}%w", "integer", ((1, 80),)),
        named(f"{owner}%fixed", "integer", ((0, 41),)),
    ]


def grids(scope: Scope, type: str, bounds: Bounds) -> Scope:
    name = scope.name("d")
    declaration, owners = scope.pick(
        [
            (f"type(grid) :: {name}(2)", [f"{name}(1)", f"{name}(2)"]),
            (f"type(level) :: {name}(2)", [f"{name}(1)%inner", f"{name}(2)%inner"]),
        ]
    )
    arrays = [array for owner in owners for array in parts_of_grid(owner)]
    setup = [f"allocate ({array.at([declared(array.bounds)])})" for array in arrays if not array.all.endswith("fixed")]
    define(scope, name, arrays, [declaration], *setup)
    copies = [[" = ".join(owners)], [" = ".join(owners[::-1])]]
    moves = (*scope.moves, lambda at: at.pick(copies))
    return replace(
        scope, arrays=(*scope.arrays, *scope.dice.sample(arrays, 3)), moves=moves, grids=(*scope.grids, *owners)
    )


def some_bounds(scope: Scope, rank: int) -> Bounds:
    extents = [scope.pick([38, 40, 40, 80, 420] if rank == 1 else [38, 40]), scope.pick([12, 12, 40]), 6]
    extents[1] = 12 if rank == 3 else extents[1]
    lows = [scope.pick([1, 1, 0, -1]) for _ in range(rank)]
    return tuple((low, low + extent - 1) for low, extent in zip(lows, extents, strict=False))


def populate(scope: Scope) -> Scope:
    """Gives a case its sizes, scalars and arrays."""
    sizes = tuple((scope.name("n"), value) for value in (*AXES[:2], 1))
    for name, value in sizes:
        scope.procedure.variables.append(Variable(name, [f"integer :: {name}"], [f"{name} = hidden({value})"]))
    types = [scope.pick(NUMERIC) for _ in range(3)]
    scalars = tuple(Scalar(scope.local("s", type, shown=0.9), type) for type in types)
    scope = replace(scope, sizes=sizes if scope.chance(0.85) else (), scalars=scalars)
    kinds: list[tuple[float, Callable[[Scope, str, Bounds], Scope]]] = [
        (8, plain),
        (2, in_module),
        (2.5, in_common),
        (0.7, equivalenced),
        (2.5, allocatable),
        (1, growing),
        (2, pointers),
        (1.2, component_pointers),
        (0.8, pointer_components),
        (1.2, particles),
        (1.2, grids),
    ]
    rank = scope.pick([1, 1, 2, 2, 2, 3])
    while len(scope.arrays) < 4:
        type = scope.weighted(
            [
                (4, "integer"),
                (4, "real(8)"),
                (1, "real"),
                (1, "integer(8)"),
                (0.4, "integer(2)"),
                (0.7, "logical"),
                (0.5, "complex(8)"),
            ]
        )
        scope = scope.weighted(kinds)(
            scope, type, some_bounds(scope, rank if scope.chance(0.7) else scope.between(1, 2))
        )
    return scope
