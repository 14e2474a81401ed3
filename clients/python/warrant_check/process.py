"""One `warrant verify --batch`, kept open and started again when it is gone."""

from __future__ import annotations

import contextlib
import json
import os
import select
import subprocess
import threading
import time
import weakref
from collections.abc import Sequence
from typing import Any

from .errors import InputError, WarrantError
from .results import Json

CHUNK = 65536
# The member that tells a batch which tool a line is for, and the argument that it holds.
LEADING_ARGUMENT = {"check_reply": "text", "compute": "formula", "lookup": "query"}


def find_binary() -> str:
    """The one that the wheel put among the scripts, also where its environment is not activated."""
    if named := os.environ.get("WARRANT_BINARY"):
        return named
    packages = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    for prefix in (packages, os.path.join(packages, "../../..")):
        path = os.path.normpath(os.path.join(prefix, "bin", "warrant"))
        if os.path.isfile(path):
            return path
    return "warrant"


class Gone(Exception):
    pass


class Child:
    def __init__(self, command: Sequence[str], folder: str) -> None:
        pipe = subprocess.PIPE
        try:
            with spawning:
                # In a session of its own, Ctrl-C does not reach it. It ends when its input does.
                self.process = subprocess.Popen(
                    command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
                )
                self.pipes = [each for each in (self.process.stdin, self.process.stdout, self.process.stderr) if each]
                self.owner = os.getpid()
                children.add(self)
        except OSError as error:
            raise WarrantError(f"cannot start warrant: {error}") from error
        self.input, self.output, self.errors = (each.fileno() for each in self.pipes)
        os.set_blocking(self.input, False)
        self.poll = select.poll()
        self.poll.register(self.output, select.POLLIN)
        self.poll.register(self.errors, select.POLLIN)
        self.notices = b""
        # Stays set if a call is interrupted, whose answer the next call would otherwise take for its own.
        self.owes_answer = False

    def exchange(self, line: bytes, timeout: float) -> bytes:
        self.owes_answer = True
        deadline = time.monotonic() + timeout
        unsent = self.write(memoryview(line))
        answer = bytearray()
        while not answer.endswith(b"\n"):
            events = self.poll.poll(max(0, deadline - time.monotonic()) * 1000)
            if not events:
                raise WarrantError(f"warrant gave no answer within {timeout:g} s; raise `timeout` if it needs longer")
            for pipe, _ in events:
                if pipe == self.input:
                    self.poll.unregister(pipe)
                    unsent = self.write(unsent)
                elif not (chunk := os.read(pipe, CHUNK)):
                    raise Gone
                elif pipe == self.output:
                    answer += chunk
                else:
                    self.notices += chunk
        self.owes_answer = False
        if self.notices:
            self.log_warnings()
        return bytes(answer)

    def write(self, unsent: memoryview) -> memoryview:
        try:
            unsent = unsent[os.write(self.input, unsent) :]
        except BrokenPipeError:
            raise Gone from None
        if unsent:
            self.poll.register(self.input, select.POLLOUT)
        return unsent

    def log_warnings(self) -> None:
        import logging

        *lines, self.notices = self.notices.split(b"\n")
        for line in lines:
            # The caller has got those about single lines as errors.
            if not line.startswith(b"warrant: standard input:"):
                level = logging.WARNING if b"warning: " in line else logging.INFO
                logging.getLogger("warrant_check").log(level, "%s", line.decode(errors="replace"))

    def last_words(self) -> str:
        self.process.kill()
        status = self.process.wait()
        said = (self.notices + self.pipes[2].read()).decode(errors="replace").strip()
        return said if status > 0 and said else f"warrant ended with status {status}. {said}".strip()

    def end(self) -> None:
        for pipe in self.pipes:
            pipe.close()
        if self.owner == os.getpid():
            self.process.kill()
            self.process.wait()
        else:
            self.process.returncode = 0


class Process:
    """Takes calls from any thread, one at a time. A forked program starts a child of its own."""

    concurrency = 1

    def __init__(self, command: Sequence[str], folder: str, timeout: float) -> None:
        self.child: Child | None = None
        self.command, self.folder, self.timeout = command, folder, timeout
        self.closed = False
        self.lock, self.owner = threading.Lock(), os.getpid()
        # The knowledge loads while the program does something else.
        self.child = Child(command, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return Process, (self.command, self.folder, self.timeout)

    def call(self, tool: str, arguments: Json) -> Json:
        leading = LEADING_ARGUMENT.get(tool)
        line = json.dumps({tool if name == leading else name: value for name, value in arguments.items()})
        with self.own_lock():
            try:
                output = self.exchange(line.encode() + b"\n")
            finally:
                if self.child and self.child.owes_answer:
                    self.stop()
        try:
            answer: Json = json.loads(output)
        except ValueError:
            self.close()
            raise WarrantError(f"the answer of {self.command[0]} is not JSON") from None
        if "error" in answer:
            raise InputError(answer["error"])
        del answer["id"]
        return answer

    def exchange(self, line: bytes) -> bytes:
        if self.closed:
            raise WarrantError("the checker is closed")
        for _ in range(2):
            if self.child and (self.child.owes_answer or self.child.owner != self.owner):
                self.stop()
            self.child = self.child or Child(self.command, self.folder)
            with contextlib.suppress(Gone):
                return self.child.exchange(line, self.timeout)
        assert self.child
        raise WarrantError(self.child.last_words())

    def own_lock(self) -> threading.Lock:
        # A thread that held the lock at a fork does not exist on this side of it.
        if self.owner != os.getpid():
            with spawning:
                if self.owner != os.getpid():
                    self.lock, self.owner = threading.Lock(), os.getpid()
        return self.lock

    def stop(self) -> None:
        child, self.child = self.child, None
        if child:
            child.end()

    def close(self) -> None:
        with self.own_lock():
            self.closed = True
            self.stop()

    def __del__(self) -> None:
        self.stop()


def after_fork() -> None:
    """A copy of a pipe would keep the parent's child alive after the parent."""
    spawning.release()
    for child in list(children):
        child.end()


children: weakref.WeakSet[Child] = weakref.WeakSet()
# Keeps a fork from copying the pipes of a child that is just being started.
spawning = threading.Lock()
os.register_at_fork(before=spawning.acquire, after_in_parent=spawning.release, after_in_child=after_fork)
