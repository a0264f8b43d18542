"""Checking, timing and printing for the CPU benchmark."""

import re
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from cpu_library import Array, Call

# Long enough for the last contestant's threads to stop spinning.
REST_SECONDS = 0.15

# A child's peak starts from its parent's, so a small parent of its own measures it.
MEASURED = [
    *(sys.executable, "-S", "-c"),
    (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "sys.stderr.write(f'{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}\\n')"
    ),
]


def check(name: str, found: Array, expected: Array, roundings: float) -> None:
    error = np.abs(found - expected).max() / np.abs(expected).max()
    if not error <= roundings * np.finfo(found.dtype).eps:
        sys.exit(f"{name} is off by {error:.2g}")


def seconds_of(call: Call, times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - start) / times


def take_turn(call: Call) -> list[float]:
    """A short call is warmed up by its first time, then timed in batches."""
    time.sleep(REST_SECONDS)
    first = seconds_of(call)
    if first > 0.1:
        return [first]
    batch = max(1, int(0.005 / seconds_of(call)))
    return [seconds_of(call, batch) for _ in range(3)]


def race(*calls: Call, rounds: int = 3) -> list[float]:
    """Median times. The calls take turns, so that a busy spell falls on them all."""
    samples: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, times in zip(calls, samples, strict=True):
            times.extend(take_turn(call))
    return [statistics.median(times) for times in samples]


def resident_bytes(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])


def added_bytes(call: Call) -> int:
    """The most memory that the call adds to this process."""
    Path("/proc/self/clear_refs").write_text("5")
    before = resident_bytes("VmRSS")
    call()
    return resident_bytes("VmHWM") - before


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def spell_time(seconds: float) -> str:
    scale, unit = (1e6, "us") if seconds < 1e-3 else (1e3, "ms")
    value = seconds * scale
    return f"{value:.{0 if value >= 100 else 1}f} {unit}"


def spell_ratio(ratio: float, target: float = 0) -> str:
    text = f"{ratio:.{1 if ratio >= 10 else 2}f}x"
    if not target:
        return text
    return (
        f"{text} ({target:g})" if ratio >= target else f"{text} (**missed** {target:g})"
    )
