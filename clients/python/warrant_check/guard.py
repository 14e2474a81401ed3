"""The course of `guard`. It does no input or output, so that the sync and the async checker can both follow it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from .inputs import text_of
from .results import Reply, objections, passes

FALLBACK = "I'm sorry, I can't confirm that right now."
FEEDBACK = (
    "An automatic check against the data held back your last reply, and the user has not seen it.\n{}\n"
    "Answer the user again. State only what the data shows, and do not mention this check."
)


class Guarded(NamedTuple):
    text: str
    """What to show to the user."""
    source: Literal["model", "corrected", "fallback"]
    checks: Sequence[Reply]
    """The verdict on each text that was tried."""
    response: Any
    """What `generate` returned, if `source` is "model". It may only call tools, and `text` is then empty."""


class Generate(NamedTuple):
    messages: list[Any]


class Check(NamedTuple):
    text: str
    messages: list[Any]


def guard_steps(
    messages: Iterable[Any], retries: int, allow_review: bool, fallback: str | Callable[[Reply], str]
) -> Generator[Generate | Check, Any, Guarded]:
    if retries < 0:
        raise ValueError("retries must be 0 or more")
    conversation = list(messages)
    feedback: list[dict[str, str]] = []
    checks: list[Reply] = []
    for _ in range(retries + 1):
        response = yield Generate(conversation)
        text = text_of(response)
        if not text.strip():
            return Guarded("", "model", checks, response)
        # `generate` may have added tool results, which count. The feedback does not: the draft answers the user.
        known = [message for message in conversation if not any(message is ours for ours in feedback)]
        reply = yield Check(text, known)
        checks.append(reply)
        if passes(reply.decision, allow_review):
            return Guarded(text, "model", checks, response)
        feedback += [
            {"role": "assistant", "content": text},
            {"role": "user", "content": FEEDBACK.format(objections(reply, allow_review))},
        ]
        conversation = conversation + feedback[-2:]
    if reply.corrected:
        checks.append((yield Check(reply.corrected, known)))
        if passes(checks[-1].decision, allow_review):
            return Guarded(reply.corrected, "corrected", checks, None)
    return Guarded(fallback if isinstance(fallback, str) else fallback(reply), "fallback", checks, None)
