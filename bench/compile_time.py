"""Measures the time and memory that compiling takes, beside gfortran, at a usual size of file and at ten times that."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

USUAL_PIECES = 25
DECLARATIONS = "  integer :: n, i, j\n  real(8) :: u(n, n), v(n, n), total, limit\n"


def loops(number: int) -> str:
    return f"""
  do j = 2, n - 1
    do i = 2, n - 1
      v(i, j) = u(i, j) + {number}d-3*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
    end do
  end do
  limit = limit/(1 + total)
  if (limit < {number}d-9) print *, 'step', {number}, limit
  total = 0
  do j = 1, n
    do i = 1, n
      u(i, j) = min(v(i, j), limit)
      total = total + abs(u(i, j))
    end do
  end do
"""


def scalars(number: int) -> str:
    return f"""
  i = mod(n*{number}, 7)
  do while (total > limit .and. i < n)
    total = total/(1 + sqrt(abs(limit)) + i)
    i = i + 1
  end do
  select case (i)
  case (1)
    limit = u(1, i)*{number}
  case (2:5)
    v(i, 1) = total
  case default
    write (*, '(a, i4, f8.3)') 'step', {number}, limit
  end select
"""


def procedure(number: int, body: str) -> str:
    return f"subroutine step{number}(n, u, v, total, limit)\n{DECLARATIONS}{body}end subroutine\n"


SHAPES: dict[str, Callable[[range], str]] = {
    "procedures with regions": lambda pieces: "".join(procedure(piece, loops(piece)) for piece in pieces),
    "one procedure with regions": lambda pieces: procedure(0, "".join(map(loops, pieces))),
    "procedures without regions": lambda pieces: "".join(procedure(piece, scalars(piece)) for piece in pieces),
}


def measure(compiler: str, source: Path) -> list[str]:
    """Seconds, CPU seconds, and the megabytes of the largest process."""
    start = time.perf_counter()
    uncached = {**os.environ, "F90CUDA_CACHE": "0"}
    process = subprocess.Popen([compiler, "-O3", "-c", source.name], cwd=source.parent, env=uncached)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"compile_time.py: error: '{compiler}' ended with status {process.returncode}")
    return [f"{time.perf_counter() - start:.2f}", f"{usage.ru_utime + usage.ru_stime:.2f}", f"{usage.ru_maxrss >> 10}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=os.path.abspath, default=Path(__file__).parent / "../build/bin/f90cuda")
    compilers = {"gfortran": "gfortran", "f90cuda": str(parser.parse_args().compiler)}
    figures = [f"{name}_{figure}" for name in compilers for figure in ("seconds", "cpu_seconds", "megabytes")]
    print("source", "lines", *figures, sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "steps.f90")
        for shape, write in SHAPES.items():
            for pieces in (USUAL_PIECES, 10 * USUAL_PIECES):
                text = write(range(1, pieces + 1))
                source.write_text(text)
                cells = [cell for compiler in compilers.values() for cell in measure(compiler, source)]
                print(shape, text.count("\n"), *cells, sep="\t", flush=True)


if __name__ == "__main__":
    main()
