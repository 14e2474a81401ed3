#!/usr/bin/env python3
"""What a recorded `check_claim` costs, beside another build in the same run: time, space, and the audit afterwards.

The two builds take turns, so that both meet the same load. Processor time, which a busy machine inflates less than
time on the clock, is given beside each rate. For a daemon it includes the load's, and not that of PostgreSQL.
"""

import argparse
import contextlib
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from daemons import CLAIM, PRODUCTS, State, scratch_state
from load import EPISODES, measure
from worktree import Client, connected, medians

CLIENTS = 64
STORED_CALLS = 2000


def seconds_of_children() -> float:
    """The processor time of those that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tokens_for(state: State) -> list[str]:
    return [state.episode_token(f"e{number}") for number in range(EPISODES)]


def crowd(state: State, tokens: list[str], seconds: int) -> tuple[float, float]:
    """Calls a second from a new daemon, and microseconds of the processor for each."""
    before = seconds_of_children()
    with state.daemon() as port:
        rate = measure(state, [port], tokens, "check_claim", CLIENTS, seconds)[0]
    return rate, (seconds_of_children() - before) / (rate * seconds) * 1e6


def compare(name: str, rounds: int, runs: dict[str, Callable[[], tuple[float, float]]]) -> None:
    """Prints the median rate and processor time of each run, and their ratios to the last."""
    taken = [[run() for run in runs.values()] for _ in range(rounds)]
    figures = [[statistics.median(each) for each in zip(*run, strict=True)] for run in zip(*taken, strict=True)]
    for label, (rate, micros) in zip(runs, figures, strict=True):
        ratios = f"{rate / figures[-1][0]:.2f} times the rate, {micros / figures[-1][1]:.2f} times the processor"
        print(f"{name}, {label}: {rate:,.0f} a second, {micros:.0f} µs each; {ratios}", flush=True)


def over_http(builds: dict[str, Path], options: argparse.Namespace, store: str) -> None:
    with contextlib.ExitStack() as stack:
        states = {label: stack.enter_context(scratch_state(build, store)) for label, build in builds.items()}
        runs = {label: partial(crowd, state, tokens_for(state), options.seconds) for label, state in states.items()}
        compare(f"{CLIENTS} clients on {store}", options.rounds, dict(runs))


def on_stdio(state: State) -> contextlib.AbstractContextManager[Client]:
    (state.folder / "products.csv").write_text(PRODUCTS)
    return connected(state.command("serve", "-k", str(state.folder / "products.csv")), state.episode_token("one"))


def check(client: Client, _turn: int) -> None:
    if client.call("check_claim", claim=CLAIM)["status"] != "verified":
        raise RuntimeError("the claim was not verified")


def lone_client(builds: dict[str, Path], _options: argparse.Namespace) -> None:
    """Python's own share is the time of a ping, which is taken off."""
    with contextlib.ExitStack() as stack:
        states = [stack.enter_context(scratch_state(build, "sqlite")) for build in builds.values()]
        clients = [stack.enter_context(on_stdio(state)) for state in states]
        probe = stack.enter_context((states[0].folder / "probe").open("wb", buffering=0))

        def sync_a_page(_turn: int) -> None:
            probe.write(b"x" * 4096)
            os.fdatasync(probe.fileno())

        calls = [partial(check, client) for client in clients]
        sync, ping, *times = medians(1000, sync_a_page, lambda _: clients[0].ask("ping", {}), *calls)
    print(f"one sync: {sync:.3f} ms; a ping: {ping:.3f} ms")
    for label, taken in zip(builds, times, strict=True):
        print(f"one client on stdio, {label}: {taken:.3f} ms, {taken - sync - ping:.3f} beyond those (target: 0.15)")


def stored(builds: dict[str, Path], _options: argparse.Namespace) -> None:
    for label, build in builds.items():
        with scratch_state(build, "sqlite") as state:
            server = on_stdio(state)
            record = state.folder / "state/record.db"
            before = record.stat().st_size
            with server as client:
                for turn in range(STORED_CALLS):
                    check(client, turn)
            print(
                f"stored, {label}: {(record.stat().st_size - before) / STORED_CALLS:,.0f} bytes a call (target: 2,000)"
            )


def audit_once(state: State, cached: bool) -> tuple[float, float]:
    if not cached:
        with (state.folder / "state/record.db").open("rb") as record:
            os.fdatasync(record.fileno())
            os.posix_fadvise(record.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    before, start = seconds_of_children(), time.perf_counter()
    entries = state.ask("audit")["entries"]
    return entries / (time.perf_counter() - start), (seconds_of_children() - before) / entries * 1e6


def audits(builds: dict[str, Path], options: argparse.Namespace) -> None:
    """The baseline writes the entries, and a backup gives the same ones as this build stores them."""
    with scratch_state(builds["baseline"], "sqlite") as old, scratch_state(builds["this build"], "sqlite") as new:
        tokens, entries = tokens_for(old), 0.0
        while entries < options.entries:
            entries += crowd(old, tokens, options.seconds)[0] * options.seconds
        unpacked = State(new.warrant, old.folder)
        backup = unpacked.command("store", "backup", str(new.folder / "state"))
        subprocess.run(backup, check=True, capture_output=True)
        states = {"this build": new, "this build on the baseline's state": unpacked, "baseline": old}
        name = f"audit of {new.ask('audit')['entries']:,} entries"
        for place, cached in {"from the disk": False, "in the page cache": True}.items():
            runs = {label: partial(audit_once, state, cached) for label, state in states.items()}
            compare(f"{name} {place}", options.rounds, dict(runs))


PARTS: dict[str, Callable[[dict[str, Path], argparse.Namespace], None]] = {
    "sqlite": partial(over_http, store="sqlite"),
    "postgresql": partial(over_http, store="postgresql"),
    "stdio": lone_client,
    "stored": stored,
    "audit": audits,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", nargs="?", type=Path, default=Path("build/warrant"))
    parser.add_argument("--baseline", type=Path, required=True, help="such as the first release")
    parser.add_argument("--only", choices=list(PARTS), action="append")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=3, help="of load in each round")
    parser.add_argument("--entries", type=int, default=100_000, help="to audit, at least")
    options = parser.parse_args()
    for part in options.only or PARTS:
        PARTS[part]({"this build": options.warrant, "baseline": options.baseline}, options)


if __name__ == "__main__":
    main()
