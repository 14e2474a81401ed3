"""The plain JSON routes of `warrant serve --http`, over connections that are kept open."""

from __future__ import annotations

import http.client
import json
import os
from typing import Any
from urllib.parse import urlsplit

from .errors import InputError, WarrantError
from .results import Json


class Daemon:
    concurrency = 16

    def __init__(self, url: str, token: str, timeout: float) -> None:
        self.idle: dict[int, list[http.client.HTTPConnection]] = {}  # By process, since a fork must share none.
        self.url, self.token, self.timeout = url, token.strip(), timeout
        self.address = urlsplit(url)
        self.closed = False
        if self.address.scheme not in ("http", "https") or not self.address.hostname:
            raise ValueError("url must be like http://127.0.0.1:7644")
        if not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("token must be as `warrant session mint` printed it")

    def __reduce__(self) -> tuple[Any, ...]:
        return Daemon, (self.url, self.token, self.timeout)

    def call(self, tool: str, arguments: Json) -> Json:
        if self.closed:
            raise WarrantError("the checker is closed")
        try:
            status, body = self.post(f"{self.address.path.rstrip('/')}/v1/tools/{tool}", json.dumps(arguments).encode())
        except (OSError, http.client.HTTPException) as error:
            raise WarrantError(f"no answer from the daemon at {self.address.hostname}: {error}") from error
        try:
            answer = json.loads(body)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise WarrantError(f"the answer from {self.address.hostname} (status {status}) is not warrant's")
        if status == 200 and answer.get("ok") is not False:
            return answer
        problem = answer.get("error")
        message = answer.get("refused") or (problem.get("message") if isinstance(problem, dict) else None)
        is_input = status == 413 or ("refused" in answer and status in (200, 400) and "denial" not in answer)
        raise (InputError if is_input else WarrantError)(message or f"the daemon answered with status {status}")

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        idle = self.idle.setdefault(os.getpid(), [])
        # Under one key, a call that is sent again is charged and recorded once.
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": os.urandom(16).hex(),
        }

        def post_on(connection: http.client.HTTPConnection) -> tuple[int, bytes]:
            try:
                connection.request("POST", path, body, headers)
                response = connection.getresponse()
                answer = response.status, response.read()
            except BaseException:
                connection.close()
                raise
            idle.append(connection)
            return answer

        try:
            return post_on(idle.pop())
        except TimeoutError:
            raise
        except (IndexError, OSError, http.client.HTTPException):
            # None was open, or the daemon has since closed it.
            secure = self.address.scheme == "https"
            kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
            return post_on(kind(self.address.netloc, timeout=self.timeout))

    def close(self) -> None:
        self.closed = True
        idle, self.idle = self.idle, {}
        for connections in idle.values():
            for connection in connections:
                connection.close()

    def __del__(self) -> None:
        self.close()
