"""What the checker would have done with the replies in a log of conversations."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .errors import InputError
from .inputs import plain_messages, text_of
from .results import Decision, Reply

EXAMPLES = 3
REASONS = {
    "contradiction": "the data says otherwise",
    "ontology_gap": "the data has nothing on it, or its words were not understood",
    "no_evidence": "only a part of it has evidence",
    "not_asserted": "a hedge, promise or condition",
    "ambiguity": "it can be read in several ways",
    "decomposition_error": "code, symbols or another language",
}


class Finding(NamedTuple):
    """A sentence that decided against its reply. `conversation` and `message` count from 1."""

    conversation: int
    message: int
    decision: Decision
    reason: str
    text: str
    detail: str


class Summary:
    """`send`, `review` and `block` count replies. What could not be judged is in `errors`, and in none of them."""

    def __init__(self) -> None:
        self.conversations = self.replies = self.send = self.review = self.block = 0
        self.reasons: dict[str, Counter[str]] = {"block": Counter(), "review": Counter()}
        """For each of the two decisions, how many replies had a sentence with that reason."""
        self.findings: list[Finding] = []
        self.errors: list[str] = []

    def add(self, message: int, reply: Reply) -> None:
        self.replies += 1
        setattr(self, reply.decision, getattr(self, reply.decision) + 1)
        if reply.decision == "send":
            return
        deciding = [sentence for sentence in reply.sentences if sentence.decision == reply.decision]
        self.reasons[reply.decision].update(dict.fromkeys((sentence.reason for sentence in deciding), 1))
        self.findings += [
            Finding(self.conversations, message, each.decision, each.reason, each.text, each.detail)
            for each in deciding
        ]

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "findings": [finding._asdict() for finding in self.findings]}

    def __str__(self) -> str:
        lines = [f"conversations: {self.conversations}, replies: {self.replies}"]
        for decision, count in (("send", self.send), ("review", self.review), ("block", self.block)):
            lines.append(f"{decision:<6} {count:>6} {int(100 * count / max(self.replies, 1) + 0.5):>3}%")
        for decision, reasons in self.reasons.items():
            for reason, count in reasons.most_common():
                meaning = f" ({REASONS[reason]})" if reason in REASONS else ""
                lines += ["", f"{decision}, {reason}{meaning}: {count}"]
                for each in [f for f in self.findings if (f.decision, f.reason) == (decision, reason)][:EXAMPLES]:
                    lines.append(f"  conversation {each.conversation}, message {each.message}: {each.text}")
                    lines.append(f"    {each.detail}")
        if self.errors:
            lines += ["", f"not judged: {len(self.errors)}", *(f"  {error}" for error in self.errors[:EXAMPLES])]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or "type" in value) and not {"messages", "input"} & set(value)


def parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return InputError("it is not JSON")


def conversations_in(path: str | os.PathLike[str]) -> list[Any]:
    """The file is JSON or JSON Lines, and holds conversations or the messages of one."""
    with open(path, "rb") as file:
        content = file.read()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{os.fspath(path)} cannot be read as UTF-8") from error
    whole = parsed(text)
    if isinstance(whole, InputError):
        items = [parsed(line) for line in text.split("\n") if line.strip()]
    else:
        items = whole if isinstance(whole, list) else [whole]
    if not items:
        raise InputError(f"{os.fspath(path)} holds no conversation")
    return [items] if is_message(items[0]) else items


def replies_in(conversation: Any) -> Iterator[tuple[int, Any, dict[str, Any]]]:
    """Each message of the assistant, with its number and the setting in which it was said."""
    logged = conversation if isinstance(conversation, dict) else {"messages": conversation}
    messages = logged.get("messages", logged.get("input"))
    for problem in messages if isinstance(messages, list) else [messages]:
        if isinstance(problem, InputError):
            raise problem
    if not isinstance(messages, list):
        raise InputError('it is neither a list of messages nor an object with "messages"')
    messages = plain_messages(messages + ([logged["response"]] if isinstance(logged.get("response"), dict) else []))
    setting = {name: logged[name] for name in ("data", "now", "you", "currency") if name in logged}
    for index, message in enumerate(messages):
        if isinstance(message, dict) and message.get("role") == "assistant":
            yield index + 1, message, {**setting, "messages": messages[:index]}


def summarize(path: str | os.PathLike[str], check_reply: Callable[[str, dict[str, Any]], Reply]) -> Summary:
    summary = Summary()
    for conversation in conversations_in(path):
        summary.conversations += 1
        place = f"conversation {summary.conversations}"
        try:
            for number, message, setting in replies_in(conversation):
                try:
                    if (text := text_of(message)).strip():
                        summary.add(number, check_reply(text, setting))
                except (InputError, TypeError) as error:
                    summary.errors.append(f"{place}, message {number}: {error}")
        except InputError as error:
            summary.errors.append(f"{place}: {error}")
    return summary
