"""Nests that are parallel only in another order. Like the outer loops, each often has a flaw."""

from collections.abc import Callable

from sketch import COLUMNS, ROWS, Sketch


def loop(sketch: Sketch, index: str, last: str) -> str:
    return sketch.scope.pick([f"do {index} = 1, {last}"] * 2 + [f"do {index} = {last}, 1, -1"])


def neighbour(sketch: Sketch, array: str = "a") -> str:
    i, j = (index + sketch.scope.pick([" - 1", "", " + 1"]) for index in "ij")
    return f"{array}({i}, {j})"


def sweep(sketch: Sketch) -> list[str]:
    scope = sketch.scope
    terms = [f"a(i {scope.pick('+-')} 1, j)", *[f"{k}*{neighbour(sketch)}" for k in range(2, scope.between(3, 5))]]
    terms += [sketch.usually("t", "a(n + 1 - i, j - 1)", "a(1, j)", "a(max(i - 3, 0), j + 1)")]
    before = [loop(sketch, "i", "n"), f"{sketch.scratch}(i) = mod({neighbour(sketch, scope.pick('abb'))} + j, 97)"]
    before += [sketch.usually("", "t = i", "total = total + 1"), "end do"]
    has_two_parts = scope.chance(0.5)
    terms += [f"{sketch.scratch}({sketch.usually('i', 'i + 1', 'i - 1')})"] * has_two_parts
    return [
        loop(sketch, "j", "m"),
        sketch.usually(scope.pick(["", "t = mod(j, 3)"]), "t = t + 1", "t = a(2, j)"),
        *before * has_two_parts,
        loop(sketch, "i", "n"),
        f"a(i, j) = mod({' + '.join(terms)}, 97)",
        scope.pick(["", "total = total + a(i, j)", "if (a(i, j) > 50) b(i, j) = i"]),
        "end do",
        "end do",
    ]


def transport(sketch: Sketch) -> list[str]:
    scope = sketch.scope
    rows = scope.pick(["do i = 1, n", "do i = top, n + 1 - top, k"])
    return [
        f"k = hidden({scope.pick([1, -1, -1, 2])}); top = merge(1, n, k > 0)",
        loop(sketch, "j", "m"),
        sketch.usually(scope.pick(["t = j", "t = b(0, j - 1)"]), "", "if (j > 1) t = j", "t = a(n, j - 1)"),
        rows,
        f"t = mod(t + {neighbour(sketch)} + {sketch.scratch}(i), 97); {sketch.scratch}(i) = t",
        f"a(i, j) = mod(t + a({scope.pick(['i', 'i - max(min(k, 1), -1)'])}, j), 97)",
        "end do",
        scope.pick(["", "total = total + t", "b(0, j) = t", "b(1, j) = i"]),
        "end do",
        "t = 0",
    ]


def pivot(sketch: Sketch) -> list[str]:
    term = sketch.usually("a(i, k) + a(k, j)", "a(i, k) + a(k + 1, j) + a(k, j)", "a(k, min(i, m))", "a(i - 1, k)")
    update = f"a(i, j) = mod(2*a(i, j) + {term}, 97)"
    return [
        f"k = hidden({sketch.scope.pick([0, 1, 7, COLUMNS - 1])}) + step - 1",
        *["do j = 1, m", "do i = 1, n", update, sketch.scope.pick(["", "total = total + a(i, j)"]), "end do", "end do"],
    ]


def shift(sketch: Sketch) -> list[str]:
    rows = [loop(sketch, "i", "n"), f"a(i, j) = mod({neighbour(sketch)} + {neighbour(sketch)} + 1, 97)", "end do"]
    return [loop(sketch, "j", "m"), f"a(0, j) = a(1, j {sketch.scope.pick('+-')} 1)", *rows, "end do"]


def sparse_sweep(sketch: Sketch) -> list[str]:
    size = ROWS * COLUMNS
    sketch.declarations += [f"integer :: x({size}), other(2, {size})"]
    other = sketch.usually("other(k, i)", f"1 + modulo(x(other(k, i)), {size})")
    return [
        f"x = noise({size}, step); if (step == 1) other = reshape(noise({2 * size}, 5), shape(other))",
        f"other = 1 + mod({sketch.scope.pick([389, 1])}*abs(other), {size})",
        loop(sketch, "i", "n*m"),
        *["do k = 1, 2", f"x(i) = mod(x(i) + k*x({other}), 97)", "end do"],
        sketch.usually("", "x(other(1, i)) = 1", "other(1, i) = i", "total = total + x(i)"),
        "end do",
        f"b(1:{ROWS}, 1:{COLUMNS}) = reshape(x, [{ROWS}, {COLUMNS}])",
    ]


def planes(sketch: Sketch) -> list[str]:
    sketch.declarations += ["integer :: c(34, 33, 35), taken(35)"]
    stored = sketch.usually("c(i, j, k)", "c(i, 1, k)", "c(max(i - 1, 1), j, k)")
    return [
        "c = reshape(noise(size(c), step), shape(c)); taken = 1; top = hidden(33)",
        *["do k = 1, 35", loop(sketch, "j", "top"), loop(sketch, "i", "top + 1")],
        *["t = c(i, j, k)/3", f"{stored} = mod(c(i, j, k) - t, 97)", "taken(k) = taken(k) + t"],
        *["end do", "end do", sketch.usually("", "taken(k) = taken(k) + c(2, 2, k)"), "end do"],
        "b(1:35, 1) = taken; total = total + sum(c)",
    ]


def band_solver(sketch: Sketch) -> list[str]:
    scope = sketch.scope

    def element() -> str:
        place = sketch.usually(f"i{scope.pick([' - 1', '', ' + 1'])}", "i/2", "1")
        return f"{scope.pick('aab')}({place}, j)"

    def update() -> str:
        return f"{scope.pick([''] * 4 + ['if (b(i, j) > 30) '])}{element()} = mod({element()} + 2*{element()}, 97)"

    return ["do j = 1, m", loop(sketch, "i", "n"), *[update() for _ in range(scope.between(1, 7))], "end do", "end do"]


def relay(sketch: Sketch) -> list[str]:
    """Reductions whose results the next loops use, as a solver's are."""
    pick = sketch.scope.pick
    sketch.declarations += ["integer :: found", "real(8) :: weight"]

    def nest(line: str) -> list[str]:
        last = sketch.usually("n", "n - 1", "min(n, abs(t))")
        return ["do j = 1, m", f"do i = 1, {last}", line, "end do", "end do"]

    def stage() -> list[str]:
        one, other = pick("ab"), pick("ab")
        reduction = pick(
            [
                [f"found = sum({one}(1:n, 1:m) - 40)"],
                [f"found = count({one}(1:n, 1:m) > t)"],
                [pick(["found = 0", ""]), *nest(f"found = max(found, {one}(i, j) - t)")],
                ["weight = t", *nest(f"weight = weight + {one}(i, j) - 40"), "found = weight"],
            ]
        )
        scalars = [
            "t = min(abs(found), 500)",
            "top = t",
            "t = max(-9, min(found - top, 9))",
            "i = found",
            "t = found/7",
        ]
        used = pick(["t", "top", "found"])
        read = sketch.usually(f"{one}(i, j)", neighbour(sketch, one))
        update = f"{other}(i, j) = mod({other}(i, j) + {read} + {used}, 97)"
        return [*reduction, *[pick(scalars) for _ in range(sketch.scope.between(0, 3))], *nest(update)]

    stages = [line for _ in range(sketch.scope.between(1, 3)) for line in stage()]
    return ["found = 1", *stages, "total = total + found + top"]


NESTS: list[Callable[[Sketch], list[str]]] = [
    *[sweep, transport, band_solver, relay] * 3,
    *[pivot, shift, sparse_sweep, planes],
]
