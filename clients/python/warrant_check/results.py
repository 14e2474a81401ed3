"""The checker's answers as objects. A span is a pair of indexes into the string that was checked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

Decision = Literal["send", "review", "block"]
Json = dict[str, Any]


class Result:
    json: Json
    """The answer as warrant gave it, with any members that are not named here. Its spans count bytes."""

    _nested: ClassVar[dict[str, type[Result]]] = {}

    def __init__(self, json: Json, indexes: Sequence[int] | None = None) -> None:
        members = self.__dict__
        members.update(json)
        self.json = json
        if span := json.get("span"):
            members["span"] = (indexes[span[0]], indexes[span[1]]) if indexes else tuple(span)
        for name, kind in self._nested.items():
            inner = json.get(name)
            if isinstance(inner, dict):
                members[name] = kind(inner, indexes)
            elif inner is not None:
                members[name] = [kind(each, indexes) for each in inner]

    def __repr__(self) -> str:
        shown = ("text", "decision", "status", "reason", "detail", "corrected", "value", "unit", "triple", "things")
        members = ", ".join(f"{name}={self.json[name]!r}" for name in shown if name in self.json)
        return f"{type(self).__name__}({members})"


def indexes_of(text: str) -> Sequence[int] | None:
    """For each offset into the UTF-8 of `text`, the index into `text`. None where they are the same."""
    if text.isascii():
        return None
    return [index for index, character in enumerate(text) for _ in character.encode()] + [len(text)]


class Excerpt(Result):
    text: str
    span: tuple[int, int]


class Evidence(Result):
    """A stated fact with its place, or one derived by a rule."""

    triple: list[str]
    source: str | None = None
    line: int | None = None
    section: str | None = None
    supplied: bool = False
    rule: str | None = None
    premises: Sequence[Evidence] = ()


Evidence._nested = {"premises": Evidence}


class Part(Excerpt):
    status: str
    confidence: float
    detail: str = ""
    triple: list[str] | None = None
    formula: Any = None
    reading: str | None = None
    correction: Excerpt | None = None
    evidence: Sequence[Evidence] = ()
    notes: Sequence[str] = ()
    candidates: Sequence[str] = ()
    teach: str | None = None
    _nested = {"correction": Excerpt, "evidence": Evidence}


class Verdict(Result):
    """True if the claim is verified. Only the reason "contradiction" means that it is false."""

    status: str
    reason: str = "none"
    detail: str = ""
    confidence: float = 0.0
    strength: int = 0
    parts: Sequence[Part] = ()
    unsupported_values: Sequence[Excerpt] = ()
    set_aside: Sequence[str] = ()
    _nested = {"parts": Part, "unsupported_values": Excerpt}

    @property
    def verified(self) -> bool:
        return self.status == "verified"

    def __bool__(self) -> bool:
        return self.verified


class Sentence(Verdict, Excerpt):
    """True if it may be sent. One that claims nothing has the status "courtesy"."""

    decision: Decision

    def __bool__(self) -> bool:
        return self.decision == "send"


class Reply(Result):
    """True if the decision is "send"."""

    decision: Decision
    detail: str
    corrected: str | None = None
    sentences: Sequence[Sentence]
    unsupported_values: Sequence[Excerpt] = ()
    set_aside: Sequence[str] = ()
    _nested = {"sentences": Sentence, "unsupported_values": Excerpt}

    def __bool__(self) -> bool:
        return self.decision == "send"


class Computation(Result):
    """`value` is None where the knowledge does not decide it, and `detail` then says why."""

    value: Any
    unit: str | None = None
    sentence: str | None = None
    detail: str = ""
    evidence: Sequence[Evidence] = ()
    set_aside: Sequence[str] = ()
    _nested = {"evidence": Evidence}


class Lookup(Result):
    things: Sequence[str] = ()
    facts: Sequence[Evidence] = ()
    relations: Sequence[str] = ()
    next_offset: int | None = None
    detail: str = ""
    _nested = {"facts": Evidence}


def passes(decision: Decision, allow_review: bool) -> bool:
    return decision == "send" or (allow_review and decision == "review")


def gravest(sentences: Sequence[Sentence]) -> Decision:
    decisions = {sentence.decision for sentence in sentences}
    return "block" if "block" in decisions else "review" if "review" in decisions else "send"


def objections(reply: Reply, allow_review: bool) -> str:
    """A line for each sentence that does not pass, with the reason."""
    failed = (sentence for sentence in reply.sentences if not passes(sentence.decision, allow_review))
    return "\n".join(f'- "{sentence.text}": {sentence.detail}' for sentence in failed)
