#!/usr/bin/env python3
"""The worktree tools beside @modelcontextprotocol/server-filesystem, and snapshots beside `git status`.

One client drives both servers over MCP on stdio, taking turns, so that both meet the same load. Times are
medians. warrant answers only once its record is durable, so each target adds the syncs that the call owes.
"""

import argparse
import contextlib
import http.client
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from daemons import State, scratch_state

ROOT = Path(__file__).resolve().parent.parent
PEER = ROOT / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"
TEXT = "".join(f"line {number}: the quick brown fox jumps over the lazy dog\n" for number in range(80))
HELLO = 'module hello\nimport std/io (println)\nexport func main() -> () ! {IO} { println("Hello") }\n'
ENDLESS = "module endless\nfunc spin(n: int) -> int { spin(n + 1) }\nexport func main() -> int { spin(0) }\n"

Action = Callable[[int], object]


class Client:
    """Speaks MCP to a server on its standard streams."""

    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        self.server = server
        about = {"name": "bench", "version": "1"}
        self.ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about})

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self.server.stdin
        assert self.server.stdout
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
        self.server.stdin.write(b"\n")
        self.server.stdin.flush()
        return json.loads(self.server.stdout.readline())["result"]

    def call(self, tool: str, **arguments: object) -> Any:
        result = self.ask("tools/call", {"name": tool, "arguments": arguments})
        content = result.get("structuredContent", {})
        if result.get("isError") or "refused" in content or content.get("admitted") is False:
            raise RuntimeError(f"{tool} failed: {result}")
        return content

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextlib.contextmanager
def connected(command: list[str], token: str = "") -> Iterator[Client]:
    environment = os.environ | {"WORLD_SESSION": token}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as server:
        yield Client(server)


def medians(rounds: int, *actions: Action) -> list[float]:
    """Milliseconds for each action. They take turns, after a tenth as many rounds to warm up."""
    times: list[list[float]] = [[] for _ in actions]
    for turn in range(rounds + rounds // 10):
        for action, taken in zip(actions, times, strict=True):
            start = time.perf_counter()
            action(turn)
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken[-rounds:]) for taken in times]


@contextlib.contextmanager
def syncing(folder: Path) -> Iterator[Action]:
    """Yields what it costs to make one appended page durable there."""
    with (folder / "sync-probe").open("ab", buffering=0) as file:

        def sync(_: int) -> None:
            file.write(b"x" * 4096)
            os.fdatasync(file.fileno())

        yield sync


def report(name: str, ours: float, allowed: float, detail: str) -> bool:
    print(f"{name:<22}{ours:9.2f} against {allowed:7.2f}  {'met   ' if ours <= allowed else 'MISSED'}  {detail}")
    return ours <= allowed


def file_tools(state: State, rounds: int) -> Iterator[bool]:
    folder = state.folder / "peer"
    folder.mkdir()
    theirs = str(folder / "file.txt")
    with (
        connected(state.command("serve"), state.episode_token("files")) as ours,
        connected([str(ROOT / "node_modules/.bin/node"), str(PEER), str(folder)]) as peer,
        syncing(state.folder) as sync,
    ):

        def compare(name: str, syncs: int, our_call: Action, peer_call: Action) -> bool:
            ours.call("ailang-write", path="file.txt", content=f"{TEXT}turn 0\n")
            peer.call("write_file", path=theirs, content=f"{TEXT}turn 0\n")
            our_time, peer_time, sync_time = medians(rounds, our_call, peer_call, sync)
            detail = f"the peer's {peer_time:.2f} and {syncs} of {sync_time:.2f} for a sync"
            return report(f"{name}, ms", our_time, peer_time + syncs * sync_time, detail)

        yield compare(
            "read",
            1,
            lambda _: ours.call("ailang-read", path="file.txt"),
            lambda _: peer.call("read_text_file", path=theirs),
        )
        # The intent, the file and the entry.
        yield compare(
            "write",
            3,
            lambda n: ours.call("ailang-write", path="file.txt", content=f"{TEXT}{n}\n"),
            lambda n: peer.call("write_file", path=theirs, content=f"{TEXT}{n}\n"),
        )
        yield compare(
            "edit",
            3,
            lambda n: ours.call("ailang-edit", path="file.txt", old_text=f"turn {n}", new_text=f"turn {n + 1}"),
            lambda n: peer.call("edit_file", path=theirs, edits=[{"oldText": f"turn {n}", "newText": f"turn {n + 1}"}]),
        )
        detail = f"a quarter of the peer's {peer.peak_megabytes():.0f}"
        yield report("peak memory, MB", ours.peak_megabytes(), peer.peak_megabytes() / 4, detail)


def hello_world(state: State, rounds: int) -> bool:
    (state.folder / "hello.ail").write_text(HELLO)
    command = [str(state.warrant), "run", "hello.ail", "--caps", "IO"]
    with connected(state.command("serve"), state.episode_token("hello")) as ours, syncing(state.folder) as sync:
        ours.call("ailang-write", path="hello.ail", content=HELLO)
        # Not in turns: with no pause between runs, a waiting sandbox has the least time to get ready.
        [served] = medians(rounds, lambda _: ours.call("ailang-run", path="hello.ail"))
        direct, sync_time = medians(rounds, lambda _: subprocess.check_output(command, cwd=state.folder), sync)
    return report(
        "run, ms", served, direct + sync_time, f"{direct:.2f} for `warrant run` and {sync_time:.2f} for a sync"
    )


def reads_beside_a_long_run(state: State, rounds: int) -> bool:
    busy, calm = state.episode_token("busy"), state.episode_token("calm")
    with state.daemon() as port, ThreadPoolExecutor() as pool:

        def caller(token: str) -> Callable[..., Any]:
            connection = http.client.HTTPConnection("127.0.0.1", port)

            def call(tool: str, **arguments: object) -> Any:
                connection.request(
                    "POST", f"/v1/tools/{tool}", json.dumps(arguments), {"Authorization": f"Bearer {token}"}
                )
                return json.load(connection.getresponse())

            return call

        runner, reader = caller(busy), caller(calm)
        runner("ailang-write", path="endless.ail", content=ENDLESS)
        reader("ailang-write", path="file.txt", content=TEXT)
        [alone] = medians(rounds, lambda _: reader("ailang-read", path="file.txt")["content"])
        run = pool.submit(runner, "ailang-run", path="endless.ail")
        time.sleep(0.2)
        [beside] = medians(rounds, lambda _: reader("ailang-read", path="file.txt")["content"])
        if run.done() or run.result()["limit"]["reason"] != "timeout":
            raise RuntimeError("the run did not outlast the reads")
    return report("read beside a run, ms", beside, 1.5 * alone, f"half as much again as {alone:.2f} alone, for noise")


def generated_checkout(checkout: Path, files: int = 50_000) -> Path:
    for number in range(files):
        path = checkout / f"package{number // 1000}" / f"module{number // 25 % 40}" / f"file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"VALUE = {number}\n")
    git = ["git", "-C", str(checkout), "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    time.sleep(2)  # Neither side trusts the time stamp of a file that has only just been written.
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Start"]):
        subprocess.run([*git, *words], check=True)
    return checkout


def snapshots(state: State, checkout: Path) -> bool:
    git = ["git", "-C", str(checkout)]
    state.ask("episode", "attach", "large", "--dir", str(checkout))
    files = state.ask("episode", "snapshot", "large")["files"]
    ours, theirs = medians(
        10,
        lambda _: state.ask("episode", "snapshot", "large"),
        lambda _: subprocess.check_output([*git, "status", "--porcelain"]),
    )
    return report("snapshot, ms", ours, 2 * theirs, f"twice {theirs:.1f} for `git status` on {files} files")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warrant", type=Path, default=ROOT / "build/warrant")
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--checkout", type=Path, help="for snapshots, in place of 50,000 generated files")
    parser.add_argument("--only", choices=["files", "run", "delay", "snapshot"])
    options = parser.parse_args()
    with scratch_state(options.warrant, "sqlite") as state:
        parts: dict[str, Callable[[], list[bool]]] = {
            "files": lambda: list(file_tools(state, options.rounds)),
            "run": lambda: [hello_world(state, options.rounds // 5)],
            "delay": lambda: [reads_beside_a_long_run(state, options.rounds)],
            "snapshot": lambda: [snapshots(state, options.checkout or generated_checkout(state.folder / "checkout"))],
        }
        met = [each for name, measure in parts.items() if options.only in (None, name) for each in measure()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
