"""What the two checkers share: their options, and each call as a request with a way to read its answer."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from .errors import WarrantError
from .inputs import Setting, TextSetting, plain, plain_setting, text_of
from .process import Process, find_binary
from .results import Computation, Json, Lookup, Reply, Result, Verdict, indexes_of, objections, passes

if TYPE_CHECKING:
    from collections.abc import Callable
    from datetime import date

    Path = str | os.PathLike[str]

R = TypeVar("R", bound=Result)


class Transport(Protocol):
    concurrency: int

    def call(self, tool: str, arguments: Json) -> Json: ...
    def close(self) -> None: ...


def paths_in(given: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(each) for each in ([given] if isinstance(given, (str, os.PathLike)) else given)]


class Calls:
    def __init__(
        self,
        knowledge: Path | Iterable[Path] = (),
        *,
        phrasings: Path | Iterable[Path] = (),
        we: str | None = None,
        policy: Mapping[str, Any] | None = None,
        record: bool = False,
        state: Path | None = None,
        binary: Path | None = None,
        url: str | None = None,
        token: str | None = None,
        data: Mapping[str, Any] | Iterable[Any] | None = None,
        now: str | date | None = None,
        you: str | int | None = None,
        currency: str | None = None,
        timeout: float = 60,
    ) -> None:
        """Starts warrant with the options of `warrant verify`, or uses the daemon at `url`.

        `data`, `now`, `you` and `currency` go with every call. `timeout` is in seconds, for each call.
        """
        defaults = {"data": data, "now": now, "you": you, "currency": currency}
        self._defaults = plain_setting(defaults, defaults)
        options = [f"--knowledge={source}" for source in paths_in(knowledge)]
        options += [f"--phrasings={file}" for file in paths_in(phrasings)]
        options += [f"--policy={key}={json.dumps(value)}" for key, value in (policy or {}).items()]
        options += [f"--{name}={value}" for name, value in (("we", we), ("state", state)) if value]
        options += ["--record"] if record else []
        self._transport: Transport
        if url is None and token is None:
            command = [os.fspath(binary or find_binary()), "verify", "--batch", "-", *options]
            self._transport = Process(command, os.getcwd(), timeout)
        elif not url or not token:
            raise ValueError("a daemon needs both url and token")
        elif options or binary:
            raise ValueError("a daemon has its own knowledge and settings; give them to `warrant serve`")
        else:
            # http.client takes longer to import than warrant takes to start.
            from .daemon import Daemon

            self._transport = Daemon(url, token, timeout)

    def _arguments(self, setting: Mapping[str, Any], known: Iterable[str] = TextSetting.__annotations__) -> Json:
        given = plain_setting(setting, known)
        if "data" in given:
            given["data"] = {**self._defaults.get("data", {}), **given["data"]}
        return {**self._defaults, **given}

    def _request(self, tool: str, arguments: Json, kind: type[R], needed: str, text: str = "") -> Callable[[], R]:
        def ask() -> R:
            answer = self._transport.call(tool, arguments)
            if needed not in answer:
                raise WarrantError(f"the answer to {tool} has no {needed}")
            return kind(answer, indexes_of(text))

        return ask

    def _claim(self, claim: str | Mapping[str, Any], setting: Mapping[str, Any]) -> Callable[[], Verdict]:
        text = claim if isinstance(claim, str) else ""
        asked = {"claim": claim} if isinstance(claim, str) else {"formula": plain(claim)}
        return self._request("check_claim", self._arguments(setting) | asked, Verdict, "status", text)

    def _reply(self, draft: Any, setting: Mapping[str, Any]) -> Callable[[], Reply]:
        text = text_of(draft)
        return self._request("check_reply", self._arguments(setting) | {"text": text}, Reply, "decision", text)

    def _compute(self, formula: Mapping[str, Any], setting: Mapping[str, Any]) -> Callable[[], Computation]:
        arguments = self._arguments(setting, Setting.__annotations__) | {"formula": plain(formula)}
        return self._request("compute", arguments, Computation, "value")

    def _lookup(self, query: str, offset: int, setting: Mapping[str, Any]) -> Callable[[], Lookup]:
        given = self._arguments(setting, Setting.__annotations__)
        arguments = {name: given[name] for name in ("data", "messages", "reference") if name in given}
        return self._request("lookup", arguments | {"query": query, "offset": offset}, Lookup, "things")


def require_grounded(reply: Reply, allow_review: bool) -> Reply:
    __tracebackhide__ = True
    if not passes(reply.decision, allow_review):
        raise AssertionError(f"the reply is not grounded ({reply.decision}):\n{objections(reply, allow_review)}")
    return reply
