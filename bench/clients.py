#!/usr/bin/env python3
"""What the Python client adds to `warrant verify --batch`, and how soon after its import it answers.

The peer of a call is the same lines, read from a file by one batch. The peer of the first answer is one `verify`.
On a busy machine, --cpu gives steadier figures: the CPU time of both processes, which leaves out all waiting.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from claims import REPEATS, SMALL_TABLE, catalogue, run

CLIENT = Path(__file__).resolve().parent.parent / "clients" / "python"
CLAIM = "The Summit Tent costs $310."
CLOCK = """
import resource, sys, time
def clock():
    if sys.argv[3] == "False":
        return time.perf_counter()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
"""
CALLS = """
import json
from warrant_check import Checker
claims = [json.loads(line)["claim"] for line in open(sys.argv[2])]
start = clock()
with Checker(sys.argv[1]) as checker:
    assert all(checker.check_claim(claim) for claim in claims)
print(clock() - start)
"""
FIRST_ANSWER = """
start = clock()
from warrant_check import Checker
with Checker(sys.argv[1]) as checker:
    assert checker.check_claim(sys.argv[2])
print(clock() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant")
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    warrant = options.warrant

    def peer(command: list[str], stdin: Path | None = None) -> float:
        result = run(command, stdin)
        return result.cpu_seconds if options.cpu else result.seconds

    def timed(program: str, *arguments: object) -> float:
        environment = {**os.environ, "WARRANT_BINARY": warrant, "PYTHONPATH": str(CLIENT)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [sys.executable, "-c", CLOCK + program, *map(str, arguments), str(options.cpu)]
        return float(subprocess.check_output(command, env=environment))

    with tempfile.TemporaryDirectory() as folder:
        table, lines, line = (Path(folder, name) for name in ("products.csv", "lines.jsonl", "line.jsonl"))
        claims = [json.dumps({"claim": claim}) + "\n" for claim in catalogue(table)]
        lines.write_text("".join(claims))
        line.write_text(claims[0])
        command = [warrant, "verify", "-k", str(table), "--batch", "-"]
        batches, calls = [], []
        for _ in range(REPEATS):
            batches.append(peer(command, lines) - peer(command, line))
            calls.append(timed(CALLS, table, lines) - timed(CALLS, table, line))
    batch, call = (1000 * statistics.median(times) / (len(claims) - 1) for times in (batches, calls))
    print(f"a call: {call:.3f} ms, which is {call - batch:.3f} ms more than the {batch:.3f} ms of a line in a batch")

    firsts, one_shots = [], []
    for _ in range(3 * REPEATS):
        firsts.append(timed(FIRST_ANSWER, SMALL_TABLE, CLAIM))
        one_shots.append(peer([warrant, "verify", "-k", str(SMALL_TABLE), CLAIM]))
    first, one_shot = (1000 * statistics.median(times) for times in (firsts, one_shots))
    print(f"import to first answer: {first:.1f} ms, {first / one_shot:.1f} times the {one_shot:.1f} ms of one verify")


if __name__ == "__main__":
    main()
