"""Outer loops over physics schemes: their checks, their messages, and the settings that they keep in modules."""

from collections.abc import Callable

from program import Variable
from sketch import Sketch

# Components that only take up room.
FILLERS = [
    *["integer(1) :: {}", "integer(2) :: {}(3)", "real(8) :: {}", "complex(4) :: {}(2)", "logical(1) :: {}(0:4)"],
    *["character(7) :: {}", "character(:), allocatable :: {}", "real, pointer :: {}(:, :)", "real, allocatable :: {}"],
    *["real(10) :: {}", "integer(8) :: {}(0)", "procedure(), pointer, nopass :: {}"],
]


def checked_blocks(sketch: Sketch) -> list[str]:
    """A block is 8 columns by 5 levels. A sweep has an error branch, or an IF chain with no ELSE."""
    scope, usually = sketch.scope, sketch.usually
    declarations = ["integer :: used, x(8, 5), y(8), s(8), l, c, t"]
    error = ["print *, 'too large at', c, l", "return", "end if"]
    chain = [
        *["if (x(c, l) < 10) then", "t = 1", "else if (x(c, l) >= 10 .and. x(c, l) < 50) then", "t = 2"],
        *[f"else if (x(c, l) >= 50{usually('', ' .and. x(c, l) < 90')}) then", "t = 3", "end if"],
    ]
    lines = [
        *["t = 0", "c = 0", "s = 1", "do l = 1, 5"],
        *scope.pick([[], [f"if (l > used + {scope.pick([0, 5])}) then", *error]]),
        "do c = 1, used",
        *scope.pick([chain, [f"if (x(c, l) + s(c) > {scope.pick([170, 300])}) then", *error, "t = 99/(s(c) + 1)"]]),
        *["s(c) = modulo(s(c) + t + x(c, l), 97)", "end do"],
        *["do c = 1, used", f"x(c, l) = mod(x(c, l) + s({usually('c', '1')}), 97)", "end do", "end do"],
        "y(1:used) = s(1:used)",
    ]
    callee = sketch.callee("used, x, y", declarations, lines)
    if scope.chance(0.3):
        return [f"call {callee}(hidden(8), a(1, 3), b(1, 3))"]
    return ["do j = 1, m", f"call {callee}(min(8, 8*(m - j) + 3), a(1, j), b(1, j))", "end do"]


def status_message(sketch: Sketch) -> list[str]:
    scope, usually = sketch.scope, sketch.usually
    sketch.declarations.append("character(12) :: message")
    length = scope.pick(["*", "*", "12", "5"])
    declarations = ["integer :: rows, x(*), flag, i", f"character({length}) :: text"]
    lines = [
        *scope.pick([[], ["text = ''", "flag = 0"]]),
        *[f"if (x(1) > {scope.pick([94, 300, 300])}) then", "text = 'too large'", "flag = 1", "return", "end if"],
        usually("", "if (x(2) > 40) return", "if (text(1:1) == 'a') x(2) = 1"),
        *["do i = 2, rows", "x(i) = mod(x(i) + 3*x(i - 1), 97)", "end do"],
        usually("text = 'all is well, so far'", "if (x(3) > 50) text = 'above'"),
        usually("flag = 0", "flag = flag + 1", "if (x(3) > 50) flag = 2"),
    ]
    callee = sketch.callee("rows, x, text, flag", declarations, lines)
    return [
        *["message = 'not yet set'", "do j = 1, m", f"call {callee}(n, a(1, j), message, t)"],
        usually("", "b(1, j) = t", "if (t /= 0) exit", "if (message == 'above') b(1, j) = 0"),
        *["end do", "print *, message, t"],
    ]


def module_settings(sketch: Sketch) -> list[str]:
    """A callee uses a structure of the module, whose components lie between others of any kind."""
    scope = sketch.scope
    name, kind = scope.name("settings", is_global=True), scope.name("settings_type", is_global=True)
    used = ["integer(2) :: step", "integer :: fixed(2:4)", "integer, allocatable :: table(:, :), out(:)"]
    components = []
    for number, component in enumerate(used):
        components += [scope.pick(FILLERS).format(f"filler{number}{each}") for each in range(scope.between(0, 3))]
        components.append(component)
    attribute = scope.pick(["", ", pointer", ", allocatable"])
    declarations = [f"type {kind}", *components, "end type", f"type({kind}){attribute} :: {name}"]
    scope.case.procedures[-1].variables.append(Variable(name, in_module=declarations))
    value = f"{name}%table(modulo(x(i), 3), size({name}%table, 2)) + {name}%fixed(2 + mod(i, 3)) + {name}%step"
    lines = ["do i = 1, rows", f"x(i) = mod(x(i) + {value}, 97)", "end do"]
    lines.append(f"{name}%out({sketch.usually('j', '1 + j/2')}) = x(1) + {name}%out({sketch.usually('j', '1')})")
    callee = sketch.callee("rows, j, x", ["integer :: rows, j, x(*), i"], lines)
    return [
        f"if (step == 1) allocate ({name})" if attribute else "",
        f"if (step == 1) allocate ({name}%table(0:2, 4), {name}%out(40), source=1)",
        f"{name}%step = step; {name}%fixed = b(1:3, 1); {name}%table = b(1:3, 1:4)",
        *["do j = 1, m", f"call {callee}(n, j, a(1, j))", "end do", f"print *, sum({name}%out)"],
    ]


SCHEMES: list[Callable[[Sketch], list[str]]] = [checked_blocks, status_message, module_settings]
