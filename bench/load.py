#!/usr/bin/env python3
"""Calls a second and their 99th percentile over HTTP, for one and two daemons on each store.

The load comes from wrk. Every call is durable before it is answered, so the peer is what the disk
allows a program that syncs once for each call, measured in the same run.
"""

import argparse
import contextlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from daemons import CLAIM, State, scratch_state

EPISODES = 16

# Each of wrk's threads keeps to one daemon. An answer without the expected words counts as wrong.
SCRIPT = """
local ports, tokens, body, expected = {{{ports}}}, {{{tokens}}}, [[{body}]], [[{expected}]]
local threads, turn = {{}}, 0
wrong = 0
function setup(thread)
  table.insert(threads, thread)
  thread.addr = wrk.lookup("127.0.0.1", ports[#threads % #ports + 1])[1]
end
function request()
  turn = turn + 1
  local headers = {{Authorization = "Bearer " .. tokens[turn % #tokens + 1]}}
  return wrk.format("POST", nil, headers, (body:gsub("TURN", turn)))
end
function response(status, headers, answer)
  if not answer:find(expected, 1, true) then wrong = wrong + 1 end
end
function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do failed = failed + thread:get("wrong") end
  print(summary.requests / summary.duration * 1e6, latency:percentile(50), latency:percentile(99), failed)
end
"""

CALLS = {
    "check_claim": ({"claim": CLAIM}, '"status":"verified"'),
    "ailang-write": ({"path": "notes.txt", "content": "TURN " + "x" * 1000}, '"ok":true'),
}


def syncs_a_second() -> float:
    with tempfile.TemporaryFile(buffering=0) as file:
        start = time.perf_counter()
        for _ in range(300):
            file.write(b"x" * 4096)
            os.fdatasync(file.fileno())
        return 300 / (time.perf_counter() - start)


def measure(state: State, ports: list[int], tokens: list[str], tool: str, clients: int, seconds: int) -> list[float]:
    """Calls a second, and the median and 99th percentile in milliseconds."""
    arguments, expected = CALLS[tool]
    script = state.folder / "load.lua"
    script.write_text(
        SCRIPT.format(
            ports=",".join(map(str, ports)),
            tokens=",".join(map(json.dumps, tokens)),
            body=json.dumps(arguments),
            expected=expected,
        )
    )
    url = f"http://127.0.0.1:{ports[0]}/v1/tools/{tool}"
    load = [f"-t{min(clients, 2)}", f"-c{clients}", f"-d{seconds}s", "--timeout", "30s"]
    output = subprocess.check_output(["wrk", *load, "-s", str(script), url], text=True)
    rate, median, slow, failed = map(float, output.splitlines()[-1].split())
    if failed:
        raise RuntimeError(f"{failed:.0f} calls of {tool} failed")
    return [rate, median / 1000, slow / 1000]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", nargs="?", type=Path, default=Path("build/warrant"))
    parser.add_argument("--seconds", type=int, default=5, help="for each row")
    parser.add_argument("--store", choices=["sqlite", "postgresql"], action="append")
    options = parser.parse_args()

    syncs = syncs_a_second()
    print(f"One write and sync at a time: {syncs:,.0f} a second\n")
    print("| Store | Daemons | Clients | Tool | Calls/s | Median ms | 99th ms | Calls/s to syncs/s |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    for store in options.store or ["sqlite", "postgresql"]:
        with scratch_state(options.warrant, store) as state, contextlib.ExitStack() as stack:
            tokens = [state.episode_token(f"e{number}") for number in range(EPISODES)]
            ports = [stack.enter_context(state.daemon()) for _ in range(2)]
            for tool in CALLS:
                for daemons, clients in [(1, 1), (1, 64), (2, 64)]:
                    rate, median, slow = measure(state, ports[:daemons], tokens, tool, clients, options.seconds)
                    figures = f"{rate:,.0f} | {median:.1f} | {slow:.1f} | {rate / syncs:.2f}"
                    print(f"| {store} | {daemons} | {clients} | `{tool}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
