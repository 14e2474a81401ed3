from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .calls import Calls, require_grounded
from .guard import FALLBACK, Generate, Guarded, guard_steps
from .inputs import delta_of
from .results import Computation, Lookup, Reply, Verdict
from .stream import Cutter, Piece
from .summary import Summary, summarize

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .inputs import Setting, TextSetting


class Checker(Calls):
    """Make one and keep it. Threads may share it, and it goes on working on both sides of a fork."""

    def check_claim(self, claim: str | Mapping[str, Any], **setting: Unpack[TextSetting]) -> Verdict:
        """Judges a claim in English, or a formula."""
        return self._claim(claim, setting)()

    def check_reply(self, draft: Any, **setting: Unpack[TextSetting]) -> Reply:
        """Decides to send, review or block a reply: a string, or a message or response of an SDK."""
        return self._reply(draft, setting)()

    def compute(self, formula: Mapping[str, Any], **setting: Unpack[Setting]) -> Computation:
        """Works out a figure, with a sentence that verifies."""
        return self._compute(formula, setting)()

    def lookup(self, query: str, offset: int = 0, **setting: Unpack[Setting]) -> Lookup:
        """Gives the facts about what `query` names."""
        return self._lookup(query, offset, setting)()

    def assert_grounded(self, draft: Any, *, allow_review: bool = False, **setting: Unpack[TextSetting]) -> Reply:
        """Raises an AssertionError that names each sentence that may not be sent."""
        __tracebackhide__ = True
        return require_grounded(self._reply(draft, setting)(), allow_review)

    def guard(
        self,
        generate: Callable[[list[Any]], Any],
        messages: Iterable[Any],
        *,
        retries: int = 2,
        allow_review: bool = False,
        fallback: str | Callable[[Reply], str] = FALLBACK,
        **setting: Any,
    ) -> Guarded:
        """Calls `generate(messages)` until its draft passes, telling it each time what was wrong.

        After the last retry it gives the corrected draft if that passes, and otherwise the fallback.
        """
        arguments = self._arguments(setting)
        steps = guard_steps(messages, retries, allow_review, fallback)
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                guarded: Guarded = end.value
                return guarded
            if isinstance(step, Generate):
                outcome = generate(step.messages)
            else:
                outcome = self._reply(step.text, {**arguments, "messages": step.messages})()

    def stream(self, chunks: Iterable[Any], **setting: Unpack[TextSetting]) -> Iterator[Piece]:
        """Takes strings or an SDK's stream, and gives each sentence or block once it has been judged."""
        arguments = self._arguments(setting)
        cutter = Cutter()
        for chunk in chunks:
            if text := cutter.feed(delta_of(chunk)):
                yield from cutter.release(self._reply(text, arguments)())
        yield from cutter.finish(self._reply(cutter.text, arguments)() if cutter.text.strip() else None)

    def summarize(self, log: str | os.PathLike[str]) -> Summary:
        """Judges every reply in a file of conversations against the messages before it."""
        return summarize(log, lambda text, setting: self._reply(text, setting)())

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Checker:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
