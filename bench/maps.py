#!/usr/bin/env python3
"""The programs about maps in bench/ail and bench/lisp, beside their Lua 5.4 twins and another build.

They take turns. Each figure is the least processor time of a whole process, which a busy machine inflates least.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

MOST_RATIO = 1.3


def timed(command: list[str]) -> tuple[float, bytes]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000, output


def compare(program: Path, builds: list[str], rounds: int) -> float:
    flags = ["--caps", "IO"] if program.suffix == ".ail" else []
    commands = [
        ["lua5.4", str(program.with_suffix(".lua"))],
        *([build, "run", *flags, str(program)] for build in builds),
    ]
    runs = [[timed(command) for command in commands] for _ in range(rounds)]
    if len({output for turn in runs for _, output in turn}) != 1:
        sys.exit(f"{program.name}: the programs print different results")
    lua, *times = (min(each)[0] for each in zip(*runs, strict=True))
    print(f"{program.name:<20}{lua:8.0f}" + "".join(f"{taken:10.0f}{taken / lua:7.2f}" for taken in times), flush=True)
    return float(times[0] / lua)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", nargs="?", default="build/warrant")
    parser.add_argument("--baseline", help="such as the first release")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    builds = [build for build in (options.warrant, options.baseline) if build]
    programs = [
        path for path in sorted(Path(__file__).resolve().parent.glob("*/maps*")) if path.suffix in (".ail", ".clj")
    ]
    print(f"{'ms':<20}{'Lua':>8}" + "".join(f"{name:>10}{'ratio':>7}" for name in ["ours", "baseline"][: len(builds)]))
    ratios = [compare(program, builds, options.rounds) for program in programs]
    print(f"target: at most {MOST_RATIO}")
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
