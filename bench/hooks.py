#!/usr/bin/env python3
"""What the hooks around one of a coding agent's tool calls cost, beside `git status` in the same checkout.

Both hooks are started through a shell, as a client starts them. The calls take turns with `git status`, so that all
meet the same load. Times are medians; processor time, which a busy machine inflates less, is given beside them.
"""

import argparse
import contextlib
import itertools
import json
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from daemons import State, scratch_state
from worktree import ROOT, generated_checkout, report

ALLOWANCE_MS = 20
OUTPUT = "".join(f"tests/test_cart.py::test_total_{number} PASSED\n" for number in range(40)) + "40 passed in 0.12s\n"


class Client:
    """Sends Claude Code's events to the hooks that `warrant hook config` prints."""

    def __init__(self, state: State, checkout: Path) -> None:
        self.checkout = checkout
        printed = subprocess.check_output(state.command("hook", "config", "claude"), stderr=subprocess.DEVNULL)
        self.hooks = json.loads(printed)["hooks"]

    def timed(self, command: str, stdin: str = "") -> tuple[float, float, str]:
        """Gives milliseconds on the clock and of the processor, and the output."""
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        output = subprocess.check_output(["sh", "-c", command], input=stdin, cwd=self.checkout, text=True)
        taken, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        return taken * 1000, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000, output

    def fire(self, event: str, **fields: Any) -> tuple[float, float]:
        message = {"session_id": self.checkout.name, "cwd": str(self.checkout), "hook_event_name": event, **fields}
        clock, processor, answer = self.timed(self.hooks[event][0]["hooks"][0]["command"], json.dumps(message))
        if json.loads(answer):
            raise RuntimeError(f"{event} answered {answer}")
        return clock, processor

    def call(self, tool: str, changed: Path | None, **arguments: str) -> tuple[float, float]:
        fields = {"tool_name": tool, "tool_use_id": "call", "tool_input": arguments}
        before = self.fire("PreToolUse", **fields)
        if changed:
            changed.write_text(f"VALUE = {changed.stem!r}\n")
        after = self.fire("PostToolUse", **fields, tool_response={"stdout": OUTPUT, "stderr": ""})
        return before[0] + after[0], before[1] + after[1]


def measure(states: list[State], files: int, rounds: int) -> Iterator[bool]:
    """The first state is that of the build under test, and any other a baseline's."""
    clients = [Client(state, generated_checkout(state.folder / f"checkout{files}", files)) for state in states]
    # The first edit of a file is the dearest, since git has to give its old content.
    untouched = [itertools.cycle(sorted(client.checkout.glob("package0/*/*.py"))) for client in clients]
    start, *_ = [client.fire("SessionStart", source="startup")[0] for client in clients]
    times = defaultdict(list)
    for _ in range(rounds):
        times["git status", 0].append(clients[0].timed("git status --porcelain")[:2])
        for build, (client, paths) in enumerate(zip(clients, untouched, strict=True)):
            times["a command", build].append(client.call("Bash", None, command="pytest -v"))
            times["an edit", build].append(client.call("Edit", path := next(paths), file_path=str(path)))
            times["a command that edits", build].append(client.call("Bash", next(paths), command="./generate"))
    medians = {key: [statistics.median(each) for each in zip(*taken, strict=True)] for key, taken in times.items()}
    status, status_processor = medians.pop(("git status", 0))
    stop, _ = clients[0].fire("Stop", last_assistant_message="I changed package0/module0/file0.py.")
    print(f"{files} files: `git status` {status:.1f} ms ({status_processor:.1f} of the processor)", end="")
    print(f", the start {start:.0f} ms, the stop {stop:.0f} ms")
    for name in (name for name, build in medians if build == 0):
        clock, processor = medians[name, 0]
        note = f"{processor:.1f} of the processor"
        if (name, 1) in medians:
            note += "; the baseline {:.1f} ms, {:.1f} of the processor".format(*medians[name, 1])
        yield report(name, clock, ALLOWANCE_MS + (status if files > 1000 else 0), note)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warrant", type=Path, default=ROOT / "build/warrant")
    parser.add_argument("--baseline", type=Path, help="another build that has the tool hooks")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--files", type=int, nargs="+", default=[1000, 50_000])
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        builds = [build for build in (options.warrant, options.baseline) if build]
        states = [stack.enter_context(scratch_state(build, "sqlite")) for build in builds]
        met = [each for files in options.files for each in measure(states, files, options.rounds)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
