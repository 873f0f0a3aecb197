"""The procedure in which an outer loop or a nest is written."""

from dataclasses import dataclass

from program import Home, Procedure, Statement
from scope import Scope

ROWS, COLUMNS = 40, 36
CALLEE_HOMES = [Home.ELSEWHERE] * 3 + [Home.LEGACY] * 2 + [Home.EXTERNAL, Home.LIBRARY, Home.FOREIGN]


@dataclass
class Sketch:
    """The procedure has `a` and `b`, of 0:ROWS+1 by 0:COLUMNS+1, the scratch `w`, and some integers."""

    scope: Scope
    declarations: list[str]
    scratch: str = "w"
    common: str = ""

    def usually(self, right: str, *flawed: str) -> str:
        return right if self.scope.chance(0.8) else self.scope.pick(flawed)

    def callee(self, dummies: str, declarations: list[str], lines: list[str], home: Home | None = None) -> str:
        name, home = self.scope.name("callee", is_global=True), home or self.scope.pick(CALLEE_HOMES)
        body = [Statement([line for line in lines if line])]
        self.scope.case.procedures.append(
            Procedure(name, home, f"subroutine {name}({dummies})", declarations, body=body)
        )
        return name
