#!/usr/bin/env python3
"""The REPL's start-up and round trip, and the programs in bench/lisp beside their Lua 5.4 twins.

Each twin does the same work in its own language's usual way, so Lua changes its tables in place
where Clojure makes persistent collections. Both must print the same. Times are of whole processes.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "lisp"
FIRST_REQUEST = b'{"op":"eval","form":"(reduce + (map inc (range 10)))"}\n'
SMALL_REQUEST = b'{"op":"eval","form":"(* 6 7)"}\n'


class Repl:
    def __init__(self, warrant: str) -> None:
        self.process = subprocess.Popen([warrant, "repl", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        self.replies.readline()

    def ask(self, request: bytes) -> bytes:
        self.requests.write(request)
        self.requests.flush()
        return self.replies.readline()

    def close(self) -> None:
        self.process.communicate()


def first_answer_ms(warrant: str) -> float:
    start = time.perf_counter()
    repl = Repl(warrant)
    reply = repl.ask(FIRST_REQUEST)
    taken = time.perf_counter() - start
    repl.close()
    assert json.loads(reply)["result"]["value"] == 55
    return taken * 1000


def round_trip_ms(warrant: str) -> float:
    repl = Repl(warrant)
    times = []
    for _ in range(5000):
        start = time.perf_counter()
        reply = repl.ask(SMALL_REQUEST)
        times.append(time.perf_counter() - start)
        assert json.loads(reply)["result"]["value"] == 42
    repl.close()
    return statistics.median(times) * 1000


def timed(command: list[str]) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return (time.perf_counter() - start) * 1000, output


def compare(warrant: str, program: Path, runs: int) -> float:
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(timed([warrant, "run", str(program)]))
        theirs.append(timed(["lua5.4", str(program.with_suffix(".lua"))]))
    if ours[0][1] != theirs[0][1]:
        sys.exit(f"{program.stem}: warrant printed {ours[0][1]!r} and Lua {theirs[0][1]!r}")
    best, peer = min(ours)[0], min(theirs)[0]
    print(f"{program.stem:<22}{best:8.0f} ms   Lua{peer:6.0f} ms{best / peer:8.2f}")
    return best / peer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warrant", default="build/warrant")
    parser.add_argument("--runs", type=int, default=5, help="of each program; the best counts")
    args = parser.parse_args()

    first = statistics.median(first_answer_ms(args.warrant) for _ in range(21))
    trip = round_trip_ms(args.warrant)
    print(f"{'first answer':<22}{first:8.1f} ms   target 20")
    print(f"{'round trip':<22}{trip:8.3f} ms   target 0.1")
    mean = statistics.geometric_mean(compare(args.warrant, path, args.runs) for path in sorted(PROGRAMS.glob("*.clj")))
    print(f"{'geometric mean':<22}{mean:8.2f} x    target 1.5")
    return 0 if first <= 20 and trip < 0.1 and mean <= 1.5 else 1


if __name__ == "__main__":
    sys.exit(main())
