"""Writes a program of a given size: `long LINES` for one long procedure, or `deep LOOPS` for one deep nest."""

import sys


def long_procedure(lines: int) -> list[str]:
    body = []
    for step in range(lines // 5):
        body += ["do i = 2, n", f"a(i) = mod(b(i - 1) + a(i) + {step}, 97)", "end do"]
        body += [f"b = mod(a + b*{step % 7}, 89)", f"a({step % 50 + 1}) = b(3)"]
    return ["integer :: a(100), b(100), n, i", "n = 100 - command_argument_count()", "a = 1", "b = 2", *body]


def deep_nest(depth: int) -> list[str]:
    indices = [f"i{level}" for level in range(depth)]
    start = ["integer :: a(1000), n", *[f"integer :: {index}" for index in indices]]
    start += ["n = 1 + command_argument_count()", "a = 1"]
    loops = [f"do {index} = 1, {'n + 1' if level < 8 else 'n'}" for level, index in enumerate(indices)]
    place = "+".join(indices)
    return [*start, *loops, f"a({place}) = &", f"a({place}+1) + 1", *["end do"] * depth]


if __name__ == "__main__":
    statements = {"long": long_procedure, "deep": deep_nest}[sys.argv[1]](int(sys.argv[2]))
    print("\n".join([*statements, "print *, sum(a)", "end"]))
