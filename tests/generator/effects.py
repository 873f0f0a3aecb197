"""Procedures whose effects the reference does not show: functions that run loops, and locals that outlast a call."""

from dataclasses import replace

import host_code
from assignments import overwrite
from callee import BodyMaker, Callee
from expressions import Value, converted, expression, loaded, reduction, small, stored
from program import NAME, Statement, Variable
from scope import AXES, LARGE, NUMERIC, Array, Scalar, Scope
from storage import declared, named
from subscripts import element

STATIC_ELEMENTS = 20000  # gfortran keeps a local of more than 64 KiB off the stack, and programs rely on it.


def function_beside(scope: Scope, others: str, array: Array, make_body: BodyMaker) -> Scalar:
    """A function of the array. It changes nothing that the rest of its statement names, so no order matters."""
    names = set(NAME.findall(others))
    fixed = {each.storage for each in scope.arrays if NAME.findall(each.pattern)[0] in names}
    fixed |= {scalar.storage for scalar in scope.scalars if scalar.name in names}

    def guarded(each: Array) -> Array:
        return replace(each, writable=each.writable and each.storage not in fixed)

    arrays, visible = tuple(map(guarded, scope.arrays)), tuple((guarded(a), v) for a, v in scope.visible)
    callee = Callee(replace(scope, arrays=arrays, visible=visible))
    is_global = scope.calls == 0 and not scope.indices and any(each.storage == array.storage for each, _ in visible)
    if not is_global:
        callee.take_arrays(guarded(array))
    callee.write_body(make_body if scope.chance(0.6) else lambda _: [])
    inside, type = callee.inside, scope.pick(NUMERIC)
    read = next((each for each in inside.arrays if each.storage == array.storage), inside.arrays[0])
    value = reduction(replace(inside, arrays=(read,)), (), 0)
    if scope.chance(0.7):
        terms = converted(loaded(inside, read.all, read.type, read.storage), "integer")
        value = Value(f"sum({terms})", "integer", LARGE)
    return Scalar(callee.function_reference(type, stored(value, type)), type, writable=False)


def function_with_effects(scope: Scope, make_body: BodyMaker) -> Statement:
    """In a statement that also stores into an array that the function reads."""
    shared = {array.storage for array, _ in scope.visible}
    array = scope.weighted([(6 if array.storage in shared else 1, array) for array in scope.writable_arrays()])
    target = element(replace(scope, wildness=0.4, outputs=frozenset({array.storage})), array)
    if array.type in NUMERIC and scope.chance(0.7):
        outer = Callee(scope)
        outer.take_as_scalar(Scalar(target, array.type, storage=array.storage))
        if outer.spare_arrays() and scope.chance(0.3):
            outer.take_arrays(scope.pick(outer.spare_arrays()))
        outer.take_as_scalar(function_beside(scope, " ".join(outer.actuals), array, make_body))
        outer.write_body(host_code.few_elements)
        line = outer.call()
    else:
        value = small(expression(replace(scope, calls=2), (), 1))
        reference = function_beside(scope, f"{target} {value.text}", array, make_body).name
        mixed = replace(value, text=f"mod(int({reference}) - int({value.text}), 97)")
        line = scope.pick(
            [
                f"{target} = {stored(mixed, array.type)}",
                f"if ({reference} > -20) {target} = {stored(value, array.type)}",
            ]
        )
    # A region reads the array again, so that a store that it misses shows.
    terms = converted(loaded(scope, array.all, array.type, array.storage), "integer")
    return Statement([], [overwrite(scope, array), Statement([line]), Statement([f"print *, sum({terms})"])])


def static_local(scope: Scope, make_body: BodyMaker) -> Statement:
    """A subroutine that fills a table in its first call, and uses it in later ones."""
    turn, first, name = scope.local("turn", shown=0), scope.name("first"), scope.name("table")
    callee = Callee(replace(scope, trips=2 * scope.trips))
    callee.take(f"{turn} == 1", first, f"logical, intent(in) :: {first}")
    callee.take_arrays(scope.pick(scope.writable_arrays()))
    output, type = callee.inside.arrays[0], scope.pick(NUMERIC)
    shape = tuple(min(usual, extent) for usual, extent in zip(AXES, output.shape, strict=False))
    table = replace(named(name, type, tuple((1, count) for count in shape)), whole=None, contiguous=False)
    roomy = declared((*table.bounds[:-1], (1, STATIC_ELEMENTS)))
    declarations = scope.weighted(
        [
            (4, [f"{type} :: {name}({roomy})"]),
            (1, [f"{type} :: {name}({declared(table.bounds)})", f"save {name}"]),
            (1, [f"{type} :: {name}({declared(table.bounds)}) = 0"]),
        ]
    )
    callee.procedure.variables.append(Variable(name, declarations))

    def body(inside: Scope) -> list[Statement]:
        fill = f"{table.all} = {stored(expression(inside, shape, 1), type)}"
        part = output.at([f"{low}:{low + count - 1}" for (low, _), count in zip(output.bounds, shape, strict=True)])
        reading = replace(inside, arrays=(table,))
        uses = [Statement([f"{part} = {stored(expression(reading, shape, 1), output.type)}"]) for _ in range(2)]
        later = make_body(replace(inside, arrays=(*inside.arrays, table, table)))
        filling = Statement([f"if ({first}) then", fill], uses[:1], ["  return"] * scope.chance(0.7) + ["end if"])
        # In one head, so that reduction cannot delete the filling and keep the uses.
        return [Statement(filling.lines(), [uses[1], *later])]

    callee.write_body(body)
    return Statement([f"do {turn} = 1, 2", f"  {callee.call()}", "end do"])
