"""A machine profile under which `auto` finds a generated program's small loops worth moving."""

import os
import re
from pathlib import Path

# The CPU is some hundred times slower than a real one.
FIGURES = """\
cpu.original_operations 1e+07
cpu.core_operations 1.5e+07
cpu.core_bytes 6e+07
cpu.memory_bytes 3e+08
cpu.launch 5e-07
cpu.team_start 2e-06
cpu.team_start_per_thread 2e-07
cpu.thread_creation 6e-05
gpu.start_up 1e-06
gpu.launch 5e-06
gpu.operations 1e+13
gpu.single_operations 2e+13
gpu.bytes 2e+12
gpu.thread_operations 2e+08
gpu.thread_bytes 1e+08
gpu.copy_latency 1e-05
gpu.copy_bytes 2e+10
shapes.loop_threads 256
shapes.streaming_blocks 0
"""


def write_slow_machine_profile(cache: Path) -> None:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cpu = f"{model[1] if model else ''}, {os.sysconf('SC_NPROCESSORS_ONLN')} cores"
    (cache / "f90cuda").mkdir(parents=True, exist_ok=True)
    (cache / "f90cuda" / "machine-profile").write_text(f"f90cuda-machine-profile 1\ncpu {cpu}\ngpu none\n{FIGURES}")
