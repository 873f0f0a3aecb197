"""Outer loops with callees and scratch. Each shape often has a flaw, which forbids running it in parallel."""

from collections.abc import Callable

from nests import NESTS
from program import Home, Procedure, Statement, Variable
from schemes import SCHEMES
from scope import Scope
from sketch import COLUMNS, ROWS, Sketch


def scratch_in_callee(sketch: Sketch) -> list[str]:
    scope, w = sketch.scope, sketch.scratch
    is_passed = (w == "w" and not sketch.common) or scope.chance(0.4)
    own = "v" if is_passed else w
    declarations = ["integer :: rows, j, x(0:*), i"]
    declarations += [f"integer :: v(0:{scope.pick(['*', 'rows'])})"] if is_passed else []
    declarations += [f"integer :: w(0:{ROWS + 1})", sketch.common] if sketch.common and not is_passed else []
    first = sketch.usually(f"{own}(0) = j", "", f"if (x(1) > 0) {own}(0) = j", f"{own}(0) = mod({own}(0) + j, 97)")
    fill = [
        f"do i = 1, {sketch.usually('rows', 'rows - 1', 'rows - mod(j, 2)')}",
        f"{own}(i) = mod({own}(i - 1) + x(i), 97)",
        "end do",
    ]
    many = [f"{own}({at}) = mod({own}({at}) + {at}, 97)" for at in range(1, scope.pick([1, 15]))]
    last = sketch.usually("", "x(0) = x(rows + 2)", "x(rows + 3) = j")
    callee = sketch.callee("rows, j, x" + ", v" * is_passed, declarations, [first, *fill, *many, last])
    return [
        "do j = 1, m",
        f"call {callee}(n, j, a(0, j){f', {w}' * is_passed})",
        *["do i = 1, n", f"b(i, j) = mod(b(i, j) + {w}(n + 1 - i), 97)", "end do"],
        scope.pick(["", f"total = total + {w}(n)"]),
        "end do",
    ]


def flat_scratch(sketch: Sketch) -> list[str]:
    declarations = ["integer :: pitch, lanes, v(pitch, 6), l, t"]
    fold = f"v(l, t) = mod(v(l, t) + 3*v({sketch.usually('l', 'l + 1')}, t - 1), 97)"
    callee = sketch.callee(
        "v, pitch, lanes", declarations, ["do t = 2, 6", "do l = 1, lanes", fold, "end do", "end do"]
    )
    place = f"{sketch.scratch}(i + pitch*(k - 1))"
    return [
        f"pitch = hidden({sketch.scope.between(5, 6)}); lanes = hidden(3)",
        "do j = 1, m",
        *[f"do k = 1, {sketch.usually('6', '5')}", "do i = 1, lanes", f"{place} = a(i + k, j)", "end do", "end do"],
        f"call {callee}({sketch.scratch}(1), {sketch.usually('pitch', 'pitch - 1', '5')}, lanes)",
        *["do k = 1, 6", "do i = 1, lanes", f"b(i + 4*k, j) = {place}", "end do", "end do"],
        "end do",
    ]


def list_or_stack(sketch: Sketch) -> list[str]:
    w = sketch.scratch
    push = sketch.usually(f"{w}(top) = i", f"if (a(i, j) > 40) {w}(top) = i", f"{w}(top + 1) = i")
    walk = [f"do k = 0, {sketch.usually('top', 'top + 1')}", f"b(1, j) = mod(3*b(1, j) + {w}(k), 97)", "end do"]
    pop = [
        *["k = 0", "do while (top > 0 .and. k < 99)", "k = k + 1"],
        f"t = {w}({sketch.usually('top', 'top + 1')})",
        "top = top - 1",
        "b(2, j) = mod(3*b(2, j) + t, 97)",
        "if (t <= 20 .or. t > 40) cycle",
        sketch.usually(f"{w}(top + 1) = t - 20", f"if (t > 30) {w}(top + 1) = t - 20; if (t <= 30) cycle"),
        "top = top + 1",
        "end do",
    ]
    return [
        *["do j = 1, m", sketch.usually(f"top = 0; {w}(0) = j", "top = 0", f"top = 1; {w}(0) = j")],
        *["do i = 1, n - 2", "if (a(i, j) > 0) then", "top = top + 1", push, "end if", "end do"],
        *sketch.scope.pick([walk, pop]),
        "end do",
    ]


def levels(sketch: Sketch) -> list[str]:
    w, usually = sketch.scratch, sketch.usually
    between = usually("top = 2*k", "top = mod(top + 1, 7)", "top = a(1, k - 1)", "top = t")
    return [
        *["do k = 1, m", f"{w}(1:n) = a(1:n, k - 1) + b(1:n, k)", between],
        *[f"do i = {usually('1, n', '2, n', '2, n + 1')}", f"t = {w}({usually('i', 'i - 1', '1')})"],
        *["if (t > 30) b(i, 0) = mod(b(i, 0) + t + top, 97)", usually("", "total = total + t"), "end do"],
        f"if (k > 2) {w}(1:n) = {w}(1:n) - a({usually('1:n', '2:n + 1')}, k - 2)",
        *["do i = 1, n", f"a(i, k) = mod({w}(i) + {usually('b(i, 0)', 't', 'b(i - 1, 0)')}, 97)", "end do"],
        "end do",
    ]


def option_chain(sketch: Sketch) -> list[str]:
    second = sketch.usually("t = 2*a(i, j)", "t = mod(t + a(i, j), 97)", "if (b(i, j) > 0) t = 5")
    return [
        *["do j = 1, m", "do i = 1, n", "if (option == 0) then", "t = a(i, j)", "else if (option == 1) then", second],
        *["end if", "b(i, j) = t + 1", "end do"],
        *["do i = 1, n", "t = b(i, j) - a(i, j)", "a(i, j) = mod(t*t, 97)", "end do", "end do"],
    ]


def borrowed_element(sketch: Sketch) -> list[str]:
    w = sketch.scratch
    store = f"if ({sketch.usually('option > 0 .and. k > 1', 'a(i, k) > 0')}) {w}(2) = a(i, k)"
    use = f"b(i, k) = {w}({sketch.scope.pick(['k', '1 + mod(i, 3)'])})"
    return [
        "do k = 1, 3",
        "do i = 1, n",
        *([store, use] if sketch.scope.chance(0.8) else [use, store]),
        "end do",
        "end do",
    ]


def aimed_pointer(sketch: Sketch) -> list[str]:
    sketch.declarations += ["integer, pointer :: p(:)", "target :: a, b"]
    other = sketch.usually("else", "else if (j < 9) then")
    return [
        *["do j = 1, m", f"if ({sketch.scope.pick(['option == 0', 'a(1, j) > 0'])}) then", "p => a(1:, j)", other],
        *[f"p => b(1:, {sketch.usually('j', 'j - 1')})", "end if"],
        *["do i = 1, n", "b(i, j) = mod(3*p(i) + j, 97)", "end do", "end do"],
    ]


def warning(sketch: Sketch) -> list[str]:
    test = f"if (a(i, j) + b(i, j) > {sketch.scope.pick([150, 185, 300])}) then"
    branch = [test, "print *, 'too large at', i, j, a(i, j)", "a(i, j) = 0", "end if"]
    return ["do j = 1, m", "do i = 1, n", "a(i, j) = mod(a(i, j) + 7, 100)", *branch, "end do", "end do"]


def procedure_pointer(sketch: Sketch) -> list[str]:
    changes = ["x = mod(x + y, 97)", sketch.usually("x = mod(x*y, 97)", "y = x")]
    first, second = (sketch.callee("x, y", ["integer :: x, y"], [line], Home.MODULE) for line in changes)
    sketch.declarations.append(f"procedure({first}), pointer :: change")
    return [
        *[f"change => {first}", f"if (option + step > 2) change => {second}"],
        *["do j = 1, m", "do i = 1, n", "call change(a(i, j), b(i, j))", "end do", "end do"],
    ]


def batches(sketch: Sketch) -> list[str]:
    lines = ["do k = 1, many", "seed = mod(seed*75 + 74, 65537)", "v(k) = seed", "end do"]
    callee = sketch.callee("many, seed, v", ["integer :: many, seed, v(*), k"], lines)
    w = sketch.scratch
    sketch.declarations.append("integer :: bins(0:8)")
    tally = sketch.scope.pick([f"b(modulo({w}(i), 9), 0)", f"bins(modulo({w}(i), 9))"])
    return [
        *["bins = 0", "do j = 1, 2*m", sketch.usually("t = j", "t = abs(t)"), f"call {callee}(n, t, {w}(1))"],
        *[f"do i = {sketch.usually('1', '0')}, n", f"total = total + mod({w}(i), 7)"],
        *[f"{tally} = {tally} + 1", "end do", "end do", "print *, bins"],
    ]


def blocks(sketch: Sketch) -> list[str]:
    """A block is 8 columns by 5 levels, which lie in one column of `a`."""
    usually = sketch.usually
    declarations = [
        "integer :: used, wide, x(wide, 5), y(wide), flux(wide, 0:5), s(wide), table(3), own(2), l, c, t, q"
    ]
    lines = [
        *["table = 2", "t = 0", "flux = 1", "s = 0", f"do l = 1, {sketch.scope.pick(['5', 'wide - 3'])}"],
        usually("q = table(1 + mod(l, 3)) + l", "q = s(1)", "q = t", "q = x(2, l)"),
        *["do c = 1, used", usually("t = x(c, l)", "if (x(c, l) > 9) t = c", "t = mod(t + c, 7)")],
        *[usually("own(1) = t", "own(1) = q; if (t > 9) table(2) = t"), "own(2) = q"],
        *[f"s(c) = mod(sum(own) + flux({usually('c', 'max(c - 1, 1)', '1')}, l - 1), 97)", "end do"],
        usually("", "table(1) = l", "y(1) = l", "s(2) = l"),
        *[f"do c = {usually('1, used', '2, used', '1, wide')}", f"flux(c, l) = s({usually('c', 'wide + 1 - c')})"],
        *[f"x(c, l) = mod(x(c, l) + flux(c, l) + {usually('1', 't')}, 97)", "end do", "end do"],
        "y(1:used) = s(1:used)",
    ]
    callee = sketch.callee("used, wide, x, y", declarations, lines)
    return [
        f"pitch = {sketch.scope.pick(['8', 'hidden(8)'])}; lanes = m*pitch - 3",
        *["do k = 1, lanes, pitch", f"j = {usually('(k - 1)/pitch + 1', '(k + pitch - 1)/pitch', 'k/(2*pitch) + 1')}"],
        f"call {callee}(min(pitch, lanes - k + 1), pitch, a(1, j), b(1, j))",
        sketch.scope.pick(["", "total = total + j", "b(0, 0) = b(0, 0) + 1", "b(20, j) = b(2, j)"]),
        "end do",
    ]


def saved_in_callee(sketch: Sketch) -> list[str]:
    declarations = ["integer :: rows, j, x(0:*), i", f"integer, save :: v(0:{ROWS + 1}), t", "integer :: rate(2)"]
    lines = [
        sketch.usually("t = j", "if (j > 0) t = j", "t = mod(t + j, 97)"),
        sketch.usually("v(0) = t", "if (x(1) > 0) v(0) = t", "if (j < 0) x(1) = v(2); v(0) = t"),
        sketch.usually("", "if (j == 9) rate(1) = 4"),
        *["do i = 1, rows", "v(i) = mod(v(i - 1)*rate(1) + x(i) + rate(2), 97)", "end do"],
        *["do i = 1, rows", f"x(i) = mod(x(i) + v({sketch.usually('i', 'i + 1')}) + t, 97)", "end do"],
    ]
    callee = sketch.callee("rows, j, x", [*declarations, "data rate /3, 5/"], lines)
    return ["do j = 1, m", f"call {callee}(n - step, j, a(0, j))", "end do", f"call {callee}(n, -1, b)"]


def tiles(sketch: Sketch) -> list[str]:
    usually = sketch.usually
    read = usually("a(i, j)", "b(i - 1, j)", "b(i, j - 1)", "b(i + 1, j - 1)", "k")
    return [
        f"pitch = {sketch.scope.pick(['8', 'hidden(7)', 'hidden(1)'])}",
        *sketch.scope.pick(
            [["do k = 1, m, pitch", "do top = 1, n, pitch"], ["do top = 1, n, pitch", "do k = 1, m, pitch"]]
        ),
        f"do j = k, min(k + pitch - {usually('1', '0', '2')}, m)",
        f"do i = top, min({usually('n', 'n - 1')}, top + pitch - 1)",
        f"b(i, {usually('j', '1')}) = mod(3*b(i, {usually('j', '1')}) + {read}, 97)",
        *[sketch.scope.pick(["", "total = total + i", "if (a(i, j) > 80) t = i + j"]), *["end do"] * 4],
    ]


def set_first(sketch: Sketch) -> list[str]:
    limit = sketch.scope.pick([-99, 0, 80])
    use = sketch.usually("if (top > 0) b(1, j) = mod(b(1, j) + t, 97)", "b(1, j) = mod(b(1, j) + t, 97)")
    return [
        "do j = 1, m",
        "top = 0",
        "do i = 1, n",
        f"if (a(i, j) > {limit}) then",
        "top = i; t = a(i, j)",
        "end if",
        "end do",
        use,
        "end do",
    ]


def index_list(sketch: Sketch) -> list[str]:
    w, usually = sketch.scratch, sketch.usually
    place = sketch.scope.pick([f"{w}(i)", "t"])
    inner = ["do i = 1, n", f"t = {w}(i)", usually("", "t = max(t - 1, 0)", f"{w}(i + 1) = t")]
    inner += [
        f"if ({usually('t > 0', 'a(i, j) > 0')}) b({place}, j) = mod(3*b({usually(place, 'i')}, j) + i, 97)",
        "end do",
    ]
    return [
        f"{w}(1:n) = [(mod({usually('7', '0')}*i, {usually('41', '23')}), i = 1, n)]",
        *sketch.scope.pick([["j = 2", *inner], ["do j = 1, m", *inner, "end do"]]),
    ]


def views(sketch: Sketch) -> list[str]:
    sketch.declarations += ["type view", "integer, pointer :: p(:), q(:)", "end type", f"type(view) :: part({COLUMNS})"]
    sketch.declarations.append("target :: a, b")
    second = sketch.usually(
        sketch.scope.pick(["a(21:40, j)", "b(1:20, j)"]), "a(2:21, j)", "a(21:40, j/2)", "a(1:20, j - 1)"
    )
    return [
        *[f"do j = 1, {COLUMNS}", "part(j)%p => a(1:20, j)", f"part(j)%q => {second}", "end do"],
        *[
            "do j = 1, m",
            "do i = 2, 20",
            "part(j)%q(i) = mod(part(j)%p(i) + 3*part(j)%q(i - 1), 97)",
            "end do",
            "end do",
        ],
    ]


def staged_lines(sketch: Sketch) -> list[str]:
    """Each column goes through stages in scratch whose subscripts only an inspection can follow."""
    w, usually = sketch.scratch, sketch.usually
    declarations = ["integer :: stages, v(0:*), x(0:*), y(0:*), span, l, g, k, own(32)"]
    low, high = "g*span + k", f"g*span + k + {usually('16', '17')}"
    lines = [
        *[f"do k = 1, {usually('32', '31')}", "v(k) = x(k)", "end do", "span = 1", "do l = 1, stages"],
        *["do g = 0, 16/span - 1", "do k = 1, span", f"own(2*g*span + k) = mod(v({low}) + v({high}), 97)"],
        *[f"own((2*g + 1)*span + k) = mod(3*v({low}) + l, 97)", usually("", f"v({low} + 1) = l"), "end do", "end do"],
        *["do k = 1, 32", f"v(k) = {usually('own(k)', 'mod(own(k) + v(k - 1), 97)')}", "end do"],
        *["span = 2*span", "end do", "do k = 1, 32", f"y(k) = v({usually('k', 'k + 1', '33 - k')})", "end do"],
    ]
    callee = sketch.callee("stages, v, x, y", declarations, lines)
    return [
        *[f"lanes = hidden({sketch.scope.between(0, 5)})", "do j = 1, m"],
        *[f"call {callee}(lanes, {w}(0), a(0, j), b(0, {usually('j', 'j/2')}))", "end do"],
    ]


def in_and_out(sketch: Sketch) -> list[str]:
    """A callee takes each column into scratch and then stores it, with one array for both."""
    usually = sketch.usually
    declarations = ["integer :: pitch, m, x(pitch, m), y(*), v(600), i, j"]
    lines = [
        *["do j = 1, m - 1", "do i = 1, 30", f"v(20*i) = x(i, {usually('j', 'j + 1', 'max(j - 1, 1)')})", "end do"],
        *["do i = 1, 30", f"y(i + pitch*{usually('(j - 1)', 'j')}) = mod(v(20*(31 - i)) + i, 97)", "end do", "end do"],
    ]
    callee = sketch.callee("pitch, m, x, y", declarations, lines)
    return [f"call {callee}({ROWS + 2}, m, a, {usually('a', 'b', 'a(3, 0)', 'a(0, 1)')})"]


def clamped_blocks(sketch: Sketch) -> list[str]:
    usually = sketch.usually
    declarations = ["integer :: pitch, lanes, x(pitch, 4), l, t"]
    fold = f"x(l, t) = mod(x(l, t) + 3*x({usually('l', 'l + 1')}, t - 1), 97)"
    callee = sketch.callee(
        "x, pitch, lanes", declarations, ["do t = 2, 4", "do l = 1, lanes", fold, "end do", "end do"]
    )
    return [
        *["lanes = hidden(7)", f"do j = 1, m - 4, {usually('4', '3')}", "do k = 1, n, lanes"],
        *[f"top = k + lanes - {usually('1', '0')}", f"if (top {usually('>', '>=', '<')} n) top = n"],
        *[f"call {callee}(a(k, j), {usually(str(ROWS + 2), str(ROWS + 1))}, top - k + 1)", "end do", "end do"],
    ]


SHAPES: list[Callable[[Sketch], list[str]]] = [
    *[scratch_in_callee, blocks] * 4,
    *[list_or_stack, levels, saved_in_callee, tiles] * 2,
    *[flat_scratch, option_chain, borrowed_element, aimed_pointer, warning, procedure_pointer, batches],
    *[set_first, views, index_list, index_list, staged_lines, staged_lines, in_and_out, clamped_blocks],
    *SCHEMES * 2,
]


def declare_scratch(sketch: Sketch, procedure: Procedure) -> list[str]:
    """Returns the statements that give it its first values."""
    scope, bounds = sketch.scope, f"(0:{ROWS + 1})"
    home = scope.pick(["local", "local", "common", "module", "allocatable"])
    if home in ("local", "common"):
        sketch.common = f"common /{scope.name('pad', is_global=True)}/ w" if home == "common" else ""
        sketch.declarations += [f"integer :: w{bounds}", *[sketch.common] * bool(sketch.common)]
        return ["w = 3"]
    w = sketch.scratch = scope.name("w", is_global=True)
    declaration = f"integer :: {w}{bounds}" if home == "module" else f"integer, allocatable :: {w}(:)"
    procedure.variables.append(Variable(w, in_module=[declaration]))
    return [*[f"allocate ({w}{bounds})"] * (home == "allocatable"), f"{w} = 3"]


def outer_loop(scope: Scope) -> Statement:
    """A call of a procedure that shares nothing with the rest of its case."""
    name, size = scope.name("outer", is_global=True), (ROWS + 2) * (COLUMNS + 2)
    arrays = ", ".join(f"{array}(0:{ROWS + 1}, 0:{COLUMNS + 1})" for array in "ab")
    integers = "n, m, i, j, k, t, top, step, total, option, pitch, lanes"
    procedure = Procedure(name, Home.MODULE, f"subroutine {name}", [f"integer :: {arrays}, {integers}"])
    scope.case.procedures.append(procedure)
    sketch = Sketch(scope, procedure.dummies)
    setup = declare_scratch(sketch, procedure)
    setup += [f"{array} = reshape(noise({size}, {scope.between(1, 9999)}), shape({array}))" for array in "ab"]
    setup += [f"n = {scope.pick([str(ROWS), f'hidden({ROWS})'])}; m = hidden({scope.pick([COLUMNS] * 5 + [1, 0])})"]
    setup += [f"option = hidden({scope.between(0, 2)}); t = 1; top = 0; total = 0"]
    loop = [line for line in scope.pick(SHAPES + NESTS)(sketch) if line]
    report = [f"call show('{array}', {array}, {size})" for array in "ab"] + ["print *, total"]
    report += [f"call show('w', {sketch.scratch}, {ROWS + 2})"] * scope.chance(0.3) + ["print *, t"] * scope.chance(0.2)
    # The second step finds what the first has left.
    procedure.body = [Statement([*setup, "do step = 1, 2", *loop, "flush (6)", "end do", *report])]
    return Statement([f"call {name}"])
