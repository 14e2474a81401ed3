"""Scratch states, daemons and a PostgreSQL server for the load and soak benchmarks."""

import contextlib
import json
import os
import pwd
import re
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PRODUCTS = "Product,Maker,Price (USD)\nSummit Tent,Northpeak,310\nRidge Pack,Altura,145\n"
CLAIM = "The price of the Summit Tent is $310."


@dataclass(frozen=True)
class State:
    """A state folder in `folder`, with its record in SQLite or at the URL `store`."""

    warrant: Path
    folder: Path
    store: str = ""

    def command(self, *words: str) -> list[str]:
        store = ["--store", self.store] if self.store else []
        return [str(self.warrant), *words, "--state", str(self.folder / "state"), *store]

    def ask(self, *words: str) -> Any:
        return json.loads(subprocess.check_output(self.command(*words, "--json")))

    def episode_token(self, episode: str) -> str:
        """Makes the episode, and a token with no limits for it."""
        repository = self.folder / "repository"
        if not repository.exists():
            subprocess.run(["git", "init", "-q", repository], check=True)
            identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
            commit = ["commit", "-q", "--allow-empty", "-m", "Start"]
            subprocess.run(["git", "-C", repository, *identity, *commit], check=True)
        self.ask("episode", "new", episode, "--repo", str(repository))
        return str(self.ask("session", "mint", "--episode", episode, "--grant-all", "unlimited")["token"])

    @contextlib.contextmanager
    def daemon(self) -> Iterator[int]:
        """Yields its port."""
        products = self.folder / "products.csv"
        if not products.exists():
            products.write_text(PRODUCTS)
        command = self.command("serve", "-k", str(products), "--http", "127.0.0.1:0")
        with running(command, r"listening on http://127.0.0.1:(\d+)", signal.SIGTERM) as match:
            yield int(match[1])


@contextlib.contextmanager
def running(command: list[str], ready: str, stop: signal.Signals, **options: Any) -> Iterator[re.Match[str]]:
    """Runs a server from when it prints `ready` on standard error until the block ends."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as server:
        try:
            said = ""
            while not (match := re.search(ready, said)):
                assert server.stderr
                line = server.stderr.readline()
                if not line:
                    raise RuntimeError(f"{command[0]} did not start: {said}")
                said += line
            yield match
        finally:
            server.send_signal(stop)
            server.communicate()


@contextlib.contextmanager
def postgres() -> Iterator[str]:
    """Yields the URL of a new server on loopback with PostgreSQL's default settings."""
    programs = max(Path("/usr/lib/postgresql").iterdir(), key=lambda release: int(release.name)) / "bin"
    with tempfile.TemporaryDirectory() as folder:
        options: dict[str, Any] = {"cwd": folder, "env": {"LC_ALL": "C"}, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # It refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        initdb = [str(programs / "initdb"), "-D", "data", "-U", "warrant", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, check=True, **options)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [str(programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with running(command, "ready to accept connections", signal.SIGINT, **options):
            yield f"postgresql://warrant@127.0.0.1:{port}/postgres"


@contextlib.contextmanager
def scratch_state(warrant: Path, store: str) -> Iterator[State]:
    """`store` is "sqlite" or "postgresql"."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield State(warrant.resolve(), folder, stack.enter_context(postgres()) if store == "postgresql" else "")
