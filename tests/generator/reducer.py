"""Shrinks a failing program by deleting cases, and then statements, for as long as it fails in the same way."""

from collections.abc import Callable
from typing import TypeVar

from program import Case

T = TypeVar("T")


def prune(items: list[T], still_fails: Callable[[], bool]) -> None:
    """Deletes runs of items, from half of them down to single ones, later ones first."""
    length = len(items)
    while length > 0:
        length = (length + 1) // 2
        for start in reversed(range(0, len(items), length)):
            deleted = items[start : start + length]
            del items[start : start + length]
            if not still_fails():
                items[start:start] = deleted
        if length == 1:
            return


def reduce(cases: list[Case], suspect: int | None, fails: Callable[[list[Case]], bool]) -> list[Case]:
    alone = [case for case in cases if case.number == suspect]
    if alone and fails(alone):
        cases = alone
    else:
        prune(cases, lambda: fails(cases))
    for case in cases:
        for body in case.bodies():
            prune(body, lambda: fails(cases))
    return cases
