"""Follows a page as a reader would: runs its `console` blocks, and applies its `diff` blocks to one source."""

import doctest
import re
import subprocess
import sys
from pathlib import Path


def run(command, shown):
    result = subprocess.run(
        command, shell=True, check=False, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    matches = doctest.OutputChecker().check_output(
        shown, result.stdout, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    if result.returncode or not matches:
        sys.exit(f"$ {command}\nThe page shows:\n{shown}It gave status {result.returncode}, and:\n{result.stdout}")


def edit(source, diff):
    lines = diff.splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = source.read_text()
    if text.count(before) != 1:
        sys.exit(f"{source} must hold these lines once:\n{before}")
    source.write_text(text.replace(before, after))


page, source = map(Path, sys.argv[1:])
commands = edits = 0
for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
    if language == "diff":
        edit(source, block)
        edits += 1
    elif language == "console":
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            run(*step.split("\n", 1))
            commands += 1
print(f"{commands} commands and {edits} edits")
