from __future__ import annotations

import os
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from .calls import Calls, require_grounded
from .guard import FALLBACK, Generate, Guarded, guard_steps
from .inputs import delta_of
from .results import Computation, Lookup, Reply, Verdict
from .stream import Cutter, Piece
from .summary import Summary, summarize

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

    from .inputs import Setting, TextSetting

T = TypeVar("T")


class AsyncChecker(Calls):
    """`Checker` for asyncio. It belongs to no event loop, and a cancelled call does not disturb the others."""

    _workers: tuple[int, Executor] | None = None

    async def _run(self, call: Callable[[], T]) -> T:
        # Imported here so that programs without asyncio do not wait for it.
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        # Its own threads, since calls that wait for their turn would fill the loop's. A fork has lost them.
        if self._workers is None or self._workers[0] != os.getpid():
            self._workers = os.getpid(), ThreadPoolExecutor(self._transport.concurrency, "warrant")
        return await asyncio.get_running_loop().run_in_executor(self._workers[1], call)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_workers": None}

    async def check_claim(self, claim: str | Mapping[str, Any], **setting: Unpack[TextSetting]) -> Verdict:
        return await self._run(self._claim(claim, setting))

    async def check_reply(self, draft: Any, **setting: Unpack[TextSetting]) -> Reply:
        return await self._run(self._reply(draft, setting))

    async def compute(self, formula: Mapping[str, Any], **setting: Unpack[Setting]) -> Computation:
        return await self._run(self._compute(formula, setting))

    async def lookup(self, query: str, offset: int = 0, **setting: Unpack[Setting]) -> Lookup:
        return await self._run(self._lookup(query, offset, setting))

    async def assert_grounded(self, draft: Any, *, allow_review: bool = False, **setting: Unpack[TextSetting]) -> Reply:
        __tracebackhide__ = True
        return require_grounded(await self._run(self._reply(draft, setting)), allow_review)

    async def guard(
        self,
        generate: Callable[[list[Any]], Any],
        messages: Iterable[Any],
        *,
        retries: int = 2,
        allow_review: bool = False,
        fallback: str | Callable[[Reply], str] = FALLBACK,
        **setting: Any,
    ) -> Guarded:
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
                outcome = await outcome if isinstance(outcome, Awaitable) else outcome
            else:
                outcome = await self._run(self._reply(step.text, {**arguments, "messages": step.messages}))

    async def stream(self, chunks: AsyncIterable[Any], **setting: Unpack[TextSetting]) -> AsyncIterator[Piece]:
        arguments = self._arguments(setting)
        cutter = Cutter()
        async for chunk in chunks:
            if text := cutter.feed(delta_of(chunk)):
                for piece in cutter.release(await self._run(self._reply(text, arguments))):
                    yield piece
        whole = await self._run(self._reply(cutter.text, arguments)) if cutter.text.strip() else None
        for piece in cutter.finish(whole):
            yield piece

    async def summarize(self, log: str | os.PathLike[str]) -> Summary:
        return await self._run(lambda: summarize(log, lambda text, setting: self._reply(text, setting)()))

    async def close(self) -> None:
        await self._run(self._transport.close)

    async def __aenter__(self) -> AsyncChecker:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
