#!/usr/bin/env python3
"""Keeps a daemon at mixed work for ten minutes, and fails unless its memory and open files stay flat.

Each client writes, edits, reads, checks and runs a program and checks a claim, always with new
content, and then misbehaves. It connects anew for each round. The knowledge changes every few seconds.
"""

import argparse
import contextlib
import http.client
import json
import re
import socket
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from daemons import CLAIM, PRODUCTS, scratch_state

PROGRAM = 'module main\nimport std/io (println)\nexport func main() -> () ! {{IO}} {{ println("old {}") }}\n'
# Between the second fifth of the run, when the caches have filled, and the last.
MOST_MEMORY_GROWTH = 1.10
MOST_FILES_GROWTH = 4


def ask(connection: http.client.HTTPConnection, token: str, path: str, body: Any = None) -> tuple[int, str]:
    method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection.request(method, path, text, {"Authorization": f"Bearer {token}", "Accept": "application/json"})
    response = connection.getresponse()
    return response.status, response.read().decode()


def play_round(port: int, token: str, turn: int) -> int:
    """Returns how many tool calls it made."""
    file = {"path": "main.ail"}
    calls = [
        ("ailang-write", file | {"content": PROGRAM.format(turn)}, "ok", True),
        ("ailang-edit", file | {"old_text": "old", "new_text": "new"}, "ok", True),
        ("ailang-read", file, "ok", True),
        ("ailang-check", file, "passed", True),
        ("ailang-run", file, "stdout", f"new {turn}\n"),
        ("ailang-read", {"path": f"missing-{turn}"}, "ok", False),
        ("check_claim", {"claim": CLAIM}, "status", "verified"),
        ("check_claim", {"claim": f"The Ridge Pack is made by Maker{turn}."}, "status", "rejected"),
    ]
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for number, (tool, arguments, member, expected) in enumerate(calls):
            params = {"name": tool, "arguments": arguments, "_meta": {"idempotency_key": f"{turn}-{number}"}}
            request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
            _, answer = ask(connection, token, "/mcp", request)
            assert json.loads(answer)["result"]["structuredContent"][member] == expected, answer
        assert ask(connection, token, "/v1/head")[0] == 200
        assert ask(connection, f"{turn:064}", "/v1/log")[0] == 401
    with socket.create_connection(("127.0.0.1", port)) as abandoned:
        abandoned.sendall(b"POST /mcp HTTP/1.1\r\nContent-Length: 100\r\n\r\n{")
    return len(calls)


def play(port: int, token: str, end: float, pause: float) -> int:
    calls = 0
    while time.monotonic() < end:
        calls += play_round(port, token, calls)
        time.sleep(pause)
    return calls


def usage(port: int, token: str) -> tuple[float, float]:
    """Resident MiB and open files."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        metrics = dict(re.findall(r"^(\w+) (\S+)$", ask(connection, token, "/metrics")[1], re.MULTILINE))
    return float(metrics["process_resident_memory_bytes"]) / 2**20, float(metrics["process_open_fds"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", nargs="?", type=Path, default=Path("build/warrant"))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--pause", type=float, default=0, help="seconds between a client's rounds")
    parser.add_argument("--store", choices=["sqlite", "postgresql"], default="sqlite")
    options = parser.parse_args()

    samples = []
    with scratch_state(options.warrant, options.store) as state:
        tokens = [state.episode_token(f"e{number}") for number in range(options.clients)]
        with state.daemon() as port, ThreadPoolExecutor(options.clients) as pool:
            end = time.monotonic() + options.seconds
            clients = [pool.submit(play, port, token, end, options.pause) for token in tokens]
            while time.monotonic() < end:
                samples.append(usage(port, tokens[0]))
                if len(samples) % 5 == 0:
                    changed = state.folder / "changed.csv"
                    changed.write_text(f"{PRODUCTS}Lamp {len(samples)},Altura,9\n")
                    changed.replace(state.folder / "products.csv")
                time.sleep(1)
            calls = sum(client.result() for client in clients)

    size = len(samples) // 5
    fifths = [samples[start : start + size] for start in range(0, 5 * size, size)]
    memory = [statistics.median(mib for mib, _ in fifth) for fifth in fifths]
    files = [statistics.median(count for _, count in fifth) for fifth in fifths]
    print(f"{calls:,} calls in {options.seconds} s on {options.store}; the median of each fifth of the run:")
    print("resident MiB ", *(f"{mib:7.1f}" for mib in memory))
    print("open files   ", *(f"{count:7.0f}" for count in files))
    flat = memory[-1] <= MOST_MEMORY_GROWTH * memory[1] and files[-1] <= files[1] + MOST_FILES_GROWTH
    print("flat" if flat else "NOT FLAT")
    return 0 if flat else 1


if __name__ == "__main__":
    sys.exit(main())
