"""Loops that would crash if they did work that the program never reaches."""

from dataclasses import replace

import loops
from assignments import overwrite, to_element
from expressions import Value, converted, expression, loaded, small, stored
from program import Statement
from scope import AXES, SMALL, Array, Scope, plus
from subscripts import element

UNMAPPED_ELEMENTS = 9000000  # So many that freeing them gives the pages back to the system.


def parallel_loop(scope: Scope) -> tuple[Scope, str, Array]:
    """The scope inside a loop, its head, and the array that it stores into."""
    output = scope.pick(scope.writable_arrays())
    inside, head = loops.header(replace(scope, outputs=frozenset({output.storage}), wildness=0), 0, plain=True)
    return inside, head, output


def along_first_dimension(scope: Scope, array: Array, subscript: str) -> Value:
    others = [str(scope.between(*bounds)) for bounds in array.bounds[1:]]
    return loaded(scope, array.at([subscript, *others]), array.type, array.storage)


def error_exit(scope: Scope, call: loops.Maker) -> Statement:
    """A negative key ends the data. The keys after it are zero divisors, or subscripts far out of bounds."""
    inside, head, output = parallel_loop(scope)
    index, keys = inside.indices[-1].name, scope.declare("keys", "integer", str(AXES[0] + 1))
    key, source = f"{keys}({index})", scope.pick(scope.arrays)
    dividend = converted(small(expression(inside, (), 1)), "integer")
    poison, work = scope.pick(
        [
            (0, Value(f"({dividend}/{key})", "integer", SMALL)),
            (0, Value(f"{scope.pick(['mod', 'modulo'])}({dividend}, {key})", "integer", SMALL)),
            (2000000000, along_first_dimension(scope, source, plus(key, source.bounds[0][0] - 1))),
        ]
    )
    end = scope.between(1, AXES[0]) if scope.chance(0.85) else AXES[0] + 1
    setup = [f"{keys} = 1 + modulo(noise({AXES[0] + 1}, {scope.between(1, 9999)}), {min(source.shape[0], 7)})"]
    setup += [f"{keys}({end}:) = {poison}", f"{keys}({end}) = -1"]
    label = scope.name("")
    exits = [(8.0 * (scope.calls > 0), "return"), (2, "exit"), (2, f"go to {label}"), (0.7, "stop 'no more keys'")]
    message = [f"  print *, 'the keys end at', {index}"] * scope.chance(0.85)
    guard = Statement([f"if ({key} < 0) then", *message, f"  {scope.weighted(exits)}", "end if"])
    before, nest = [to_element(inside)] * scope.chance(0.3), loops.Nest(call)
    after = [Statement([f"{element(inside, output)} = {stored(work, output.type)}"])]
    after += loops.body(inside, nest, 1) if scope.chance(0.3) else []
    # The guard is in the head, so that reduction cannot delete it.
    heads = [*setup, *nest.before, *Statement([head], [*before, guard]).lines()]
    return Statement(heads, after, ["end do", f"{label} continue"])


def unbounded_search(scope: Scope) -> Statement:
    """Its subscript would overflow at the loop's limit."""
    array, index, stride = scope.pick(scope.arrays), scope.local("i", shown=0), scope.pick([1, 2, 2, 3, 4])
    low, last = array.bounds[0][0], (array.shape[0] - 1) // stride
    value = along_first_dimension(scope, array, plus(f"{stride}*{index}", low))
    tests = [f"  if ({value.text} > {scope.between(20, 90)}) exit", f"  if ({index} == {last}) exit"]
    limit = scope.declare("limit", "integer")
    search = [f"{limit} = hidden(huge(0) - {scope.between(1, 3)})", f"do {index} = 0, {limit}", *tests, "end do"]
    return Statement([], [overwrite(scope, array), Statement([*search, f"print *, {index}"])])


def untaken_branch(scope: Scope) -> Statement:
    """It reads through a pointer that is null or whose target is gone."""
    inside, head, output = parallel_loop(scope)
    gone, wanted = scope.declare("gone", "real(8), pointer", ":"), scope.declare("wanted", "logical")
    is_scalar = scope.chance(0.6)
    pointer = scope.declare("p", "real(8), pointer", "" if is_scalar else ":")
    target = f"{gone}({'5000' if is_scalar else '5000:'})"
    dangling = [f"allocate ({gone}({UNMAPPED_ELEMENTS}))", f"{pointer} => {target}", f"deallocate ({gone})"]
    setup = [*(dangling if scope.chance(0.7) else [f"nullify ({pointer})"]), f"{wanted} = hidden(0) > 0"]
    value = Value(pointer if is_scalar else f"{pointer}({inside.indices[-1].name})", "real(8)", SMALL)
    branch = Statement([f"if ({wanted}) {element(inside, output)} = {stored(value, output.type)}"])
    return Statement([*setup, head], [to_element(inside), branch], ["end do"])
