"""Rewrites free form as punched cards. A line's style follows from its text, so that reduction keeps it."""

import random
import re

FIELD = 66  # Columns 7 to 72.
LABELLED = re.compile(r"(\d+) (.*)")


def with_labelled_loops(lines: list[str]) -> list[str]:
    result = []
    labels: list[int | None] = []
    for number, line in enumerate(lines, 50000):  # Above the labels that are there.
        if line.startswith("do "):
            labels.append(number if random.Random(line).random() < 0.6 else None)
            line = f"do {number} {line[3:]}" if labels[-1] else line
        elif line == "end do" and (label := labels.pop()):
            line = f"{label} continue"
        result.append(line)
    return result


def cards(line: str) -> list[str]:
    dice = random.Random(line)
    if line.startswith("!"):
        return [dice.choice("Cc*") + line[1:]]
    label, text = match.groups() if (match := LABELLED.fullmatch(line)) else ("", line)
    pieces = text.split("'")  # The odd ones are character constants.
    if dice.random() < 0.5:
        pieces[::2] = [piece.upper() for piece in pieces[::2]]
    if dice.random() < 0.15:
        pieces[::2] = [piece.replace(" ", "") for piece in pieces[::2]]
    text = "'".join(pieces)
    margins = [f"{label:<5} ", *["     " + dice.choice("&1$+>*")] * (len(text) // FIELD)]
    deck = [
        margin + text[start : start + FIELD] for margin, start in zip(margins, range(0, len(text), FIELD), strict=False)
    ]
    if dice.random() < 0.3:
        deck = [f"{card:<72}+{dice.randrange(10**7):07}" for card in deck]
    return deck


def fixed_form(lines: list[str]) -> list[str]:
    return [card for line in with_labelled_loops([line.strip() for line in lines]) for card in cards(line)]
