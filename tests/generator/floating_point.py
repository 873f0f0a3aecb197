"""IEEE's flags and modes, NaNs, and products near overflow. Such values stay in arrays that no other statement uses."""

from dataclasses import dataclass, replace

from expressions import condition, converted, expression, literal, small
from loops import Maker
from program import Statement
from scope import AXES, Index, Scope
from storage import named

REALS = {"real": "1e30", "real(8)": "1d300"}  # With a number whose square overflows.


@dataclass
class Reals:
    """Two arrays of one type and length: `given` starts with small whole numbers, and `result` is undefined."""

    type: str
    count: int
    given: str
    result: str
    index: str
    setup: list[str]

    def assign(self, scope: Scope, pattern: str) -> list[str]:
        """As an array statement or as a loop. The pattern has {x} for what is given, and {y} for the result."""
        if not pattern.startswith("if") and scope.chance(0.4):
            return [pattern.format(x=self.given, y=self.result)]
        return self.loop(scope, pattern)

    def loop(self, scope: Scope, *patterns: str) -> list[str]:
        x, y = f"{self.given}({self.index})", f"{self.result}({self.index})"
        lines = [f"  {pattern.format(x=x, y=y)}" for pattern in patterns]
        return [f"do {self.index} = 1, {scope.spell(self.count)}", *lines, "end do"]

    def report(self) -> str:
        return f"call show('{self.result}', bits(dble({self.result})), {self.count})"


def some_reals(scope: Scope) -> Reals:
    type, count = scope.pick(list(REALS)), scope.pick([AXES[0], AXES[0], 700, 5000])
    given, result = (scope.declare(stem, type, str(count)) for stem in "uw")
    reals = Reals(type, count, given, result, scope.local("i", shown=0), [])
    inside = scope.with_index(Index(reals.index, 1, count, 0), count)
    value = converted(small(expression(inside, (), 1)), "integer")
    reals.setup = reals.loop(scope, f"{{x}} = mod({value} + {reals.index}*{scope.between(1, 40)}, 97)")
    return reals


def exception_flags(scope: Scope, exact_code: Maker) -> Statement:
    """One element, or none, raises an exception."""
    scope.case.raises_exceptions = True
    reals, raised = some_reals(scope), scope.declare("raised", "logical", "3")
    special, pattern = scope.pick(
        [
            (REALS[reals.type], "{y} = {x}*{x}"),
            ("100", "{y} = 1/({x} - 100)"),
            ("-200", "{y} = sqrt({x} + 100)"),
        ]
    )
    plant = [f"{reals.given}({scope.between(1, reals.count)}) = {special}"] * scope.chance(0.8)
    head = [*reals.setup, *plant, "call ieee_set_flag(ieee_usual, .false.)", *reals.assign(scope, pattern)]
    tail = [f"call ieee_get_flag(ieee_usual, {raised})", f"print *, {raised}", reals.report()]
    return Statement(head, [exact_code(scope)] if scope.chance(0.3) else [], tail)


def rounding_mode(scope: Scope) -> Statement:
    reals, divisor = some_reals(scope), scope.declare("divisor", "integer")
    pattern = scope.pick([f"{{y}} = {{x}}/{divisor}", f"{{y}} = {divisor}/(abs({{x}}) + 1)", "{y} = sqrt(abs({x}))"])
    return Statement(
        [
            *reals.setup,
            f"{divisor} = hidden({scope.pick([3, 7, 11])})",
            f"call ieee_set_rounding_mode({scope.pick(['ieee_up', 'ieee_down', 'ieee_to_zero'])})",
            *reals.assign(scope, pattern),
            "call ieee_set_rounding_mode(ieee_nearest)",
            reals.report(),
        ]
    )


def halting_mode(scope: Scope) -> Statement:
    """Operations that would trap, each under a test that prevents it."""
    scope.case.raises_exceptions = True
    reals = some_reals(scope)
    test, operation = scope.pick([("{x} /= 0", "{y} = {y}/{x}"), ("{x} > 5", "{y} = sqrt({x} - 5)")])
    guarded = reals.loop(scope, "{y} = {x} + 1", f"if ({test}) {operation}")
    masked = [line.format(x=reals.given, y=reals.result) for line in ("{y} = 1", f"where ({test}) {operation}")]
    return Statement(
        [
            *reals.setup,
            f"{reals.given}({scope.between(1, reals.count)}) = 0",
            "call ieee_set_flag(ieee_usual, .false.)",
            "call ieee_set_halting_mode(ieee_usual, .true.)",
            *scope.pick([guarded, guarded, masked]),
            "call ieee_set_halting_mode(ieee_usual, .false.)",
            reals.report(),
        ]
    )


def extremum_with_nans(scope: Scope) -> Statement:
    """MAX and MIN are left out: what gfortran makes of a NaN there differs between -O0 and -O2."""
    scope.case.raises_exceptions = True
    reals = some_reals(scope)
    given, best, place = reals.given, scope.declare("best", reals.type), scope.declare("at", "integer")
    somewhere = scope.between(1, reals.count)
    nans = scope.pick([":", ":", "1", f"{somewhere}", f":{somewhere}", f"{somewhere}:", f"::{scope.between(2, 9)}"])
    kind, beats = scope.pick([("max", ">"), ("min", "<")])
    beats += scope.pick(["", "="])
    only = replace(scope, arrays=(named(given, reals.type, ((1, reals.count),)),), scalars=())
    mask = f", mask={condition(only, (reals.count,))}" if scope.chance(0.3) else ""
    value = scope.pick(["{x}", "abs({x})"])
    whole, start = value.format(x=given), scope.pick([f"{given}(1)", literal(0, reals.type)])
    record = [f"  {best} = {value}", f"  {place} = {reals.index}"]
    search = scope.pick(
        [
            [f"{best} = {kind}val({whole}{mask})"],
            [f"{place} = {kind}loc({whole}, dim=1{mask})"],
            reals.loop(scope, f"if ({value} {beats} {best}) {best} = {value}"),
            reals.loop(scope, f"if (.not. {best} {beats} {value}) {best} = {value}"),
            reals.loop(scope, f"{best} = merge({value}, {best}, {value} {beats} {best})"),
            reals.loop(scope, f"if ({value} {beats} {best}) then", *record, "end if"),
        ]
    )
    setup = [*reals.setup, f"{given}({nans}) = not_a_number()", f"{best} = {start}", f"{place} = 0"]
    return Statement([*setup, *search, f"print *, bits(dble({best})), {place}"])


def balanced_product(scope: Scope) -> Statement:
    """Powers of two, whose running product is exact and stays in range only in the order written."""
    reals, period = some_reals(scope), scope.pick([1, 1, 2, 4])
    total, factor = scope.declare("total", reals.type), f"{literal(2, reals.type)}**{100 // period}"
    rising = f"mod({reals.index} - 1, {2 * period}) < {period}"
    factors = reals.loop(scope, f"{{y}} = merge({factor}, 1/{factor}, {rising})")
    multiply = scope.pick([[f"{total} = product({reals.result})"], reals.loop(scope, f"{total} = {total}*{{y}}")])
    return Statement([*factors, f"{total} = 1", *multiply, f"print *, bits(dble({total}))"])
