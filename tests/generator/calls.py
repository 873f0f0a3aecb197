"""Calls of new subroutines, whose dummies agree with their arguments."""

from dataclasses import replace

from assignments import to_element
from callee import BodyMaker, Callee, choose_home
from program import Home, Procedure, Statement, Variable
from scope import Index, Scalar, Scope
from storage import parts_of_grid
from subscripts import element


def call(scope: Scope, make_body: BodyMaker) -> Statement:
    outputs = [array for array in scope.writable_arrays() if array.storage not in scope.swollen]
    if not outputs:
        return Statement(["continue"])
    callee = Callee(scope)
    callee.take_arrays(scope.pick(outputs))
    callee.take_scalar()
    callee.write_body(make_body)
    has_interface = not callee.procedure.home.is_external
    if has_interface and scope.chance(0.2):
        callee.dummies.append(use_absent_array(callee.inside))
    if scope.chance(0.9):
        return Statement([callee.call()])
    name, pointer = callee.procedure.name, scope.name("via")
    declarations = [f"procedure({name if has_interface else ''}), pointer :: {pointer}"]
    scope.procedure.variables.append(Variable(pointer, declarations + [f"external {name}"] * (not has_interface)))
    return Statement([f"{pointer} => {name}", callee.call(through=pointer)])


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


def internal_call(scope: Scope, make_body: BodyMaker) -> Statement:
    """A subroutine that reaches its host's variables."""
    name = scope.name("inner")
    callee = Procedure(name, Home.INTERNAL, f"subroutine {name}")
    scope.procedure.internals.append(callee)
    scope.case.procedures.append(callee)
    callee.body = make_body(replace(scope, procedure=callee, indices=(), calls=1))
    return Statement([f"call {name}"])
