#!/usr/bin/env python3
"""Time AILANG programs beside the same programs in Lua 5.4. Exits 1 if a target is missed."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "ail"
WORKLOADS = ("calls", "loops", "trees", "lists", "strings", "maps")
MOST_RATIO = 1.0
MOST_MEGABYTES = 100


@dataclass(frozen=True)
class Run:
    output: bytes
    milliseconds: float
    megabytes: float


def run(command: list[str]) -> Run:
    """One whole process, start-up included."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(output, (time.perf_counter() - started) * 1000, usage.ru_maxrss / 1024)


def ailang(warrant: str, name: str) -> Run:
    return run([warrant, "run", "--caps", "IO", str(PROGRAMS / f"{name}.ail")])


def compare(warrant: str, lua: str, name: str, rounds: int) -> float:
    """The two take turns, so that a busy spell slows both."""
    pairs = [(ailang(warrant, name), run([lua, str(PROGRAMS / f"{name}.lua")])) for _ in range(rounds)]
    if any(ours.output != theirs.output for ours, theirs in pairs):
        sys.exit(f"{name}: the two programs print different results")
    our_time = statistics.median(ours.milliseconds for ours, _ in pairs)
    their_time = statistics.median(theirs.milliseconds for _, theirs in pairs)
    print(f"{name:<10}{our_time:>9.0f}{their_time:>9.0f}{our_time / their_time:>8.2f}")
    return our_time / their_time


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warrant", default=str(PROGRAMS.parents[1] / "build" / "warrant"))
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    lua = shutil.which("lua5.4") or sys.exit("lua5.4 is missing: install the package lua5.4")

    print(f"{'':<10}{'ours ms':>9}{'Lua ms':>9}{'ratio':>8}")
    mean = statistics.geometric_mean([compare(arguments.warrant, lua, name, arguments.rounds) for name in WORKLOADS])
    hello = statistics.median(ailang(arguments.warrant, "hello").milliseconds for _ in range(21))
    million = ailang(arguments.warrant, "million")
    print(f"geometric mean: {mean:.2f} (target: at most {MOST_RATIO})")
    print(f"hello world: {hello:.1f} ms (target: about 15)")
    print(f"a million items: {million.megabytes:.0f} MB (target: under {MOST_MEGABYTES} MB)")
    return int(mean > MOST_RATIO or million.megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
