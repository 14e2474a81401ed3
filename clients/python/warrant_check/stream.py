"""Cuts a reply that is still arriving into pieces that can be judged.

Each check is of all the text so far, since "it" and a table's cells take their meaning from what came before. This
file only proposes where to cut; a cut is made where the checker's own sentences agree.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .results import Decision, Reply, Sentence, gravest

# The end of a sentence or paragraph, once the next word is whole.
BOUNDARY = r"""(?:[.!?…]["'”’)*_]*\s|\n[ \t\r]*\n)\s*(?=\S+\s)"""
IN_BLOCK = r"[ \t]+\S|[-*+•>][ \t]|\d+[.)][ \t]|\*\*[^*]*:|.*\|"
LEAD_IN = r"#|.*:[*_]*$|\*\*.*\*\*$"
# Past this length, checks are spaced out so that their total cost stays in proportion to the text.
LONG_TEXT = 4000
GRAVITY = {"send": 0, "review": 1, "block": 2}


class Piece(NamedTuple):
    """A sentence, or a list or table with its lead-in. The pieces' texts add up to the whole reply."""

    text: str
    decision: Decision
    detail: str
    sentences: Sequence[Sentence]
    """Its own, and any earlier one that this text shows to be worse than it seemed."""


class Cutter:
    def __init__(self) -> None:
        self.text = ""
        self.released = 0
        self.scanned = 0
        self.checked = 0
        self.cuts: list[int] = []
        self.decided: dict[int, Decision] = {}

    def feed(self, delta: str) -> str | None:
        """Gives the text to check, if a piece may be complete."""
        self.text += delta
        if not re.search(r"\s", delta):
            return None
        self.find_cuts(self.text)
        if not self.cuts or len(self.text) - self.checked < (len(self.text) - LONG_TEXT) // 16:
            return None
        self.checked = len(self.text)
        whole_words = self.text[: max(map(self.text.rfind, " \t\n"))]
        return whole_words if len(whole_words) > self.cuts[-1] else self.text

    def find_cuts(self, text: str) -> None:
        for boundary in re.compile(BOUNDARY).finditer(text, self.scanned):
            self.scanned = boundary.end()
            if self.may_cut(boundary.start(), boundary.end()):
                self.cuts.append(boundary.end())

    def may_cut(self, start: int, end: int) -> bool:
        """A list or table stays with its lead-in, because each bears on the other's verdict."""
        before = self.text[self.text.rfind("\n", 0, start) + 1 : start + 1].rstrip()
        line_start = self.text.rfind("\n", 0, end) + 1
        if not re.search(r"[^\W_]", self.text[self.released : start]):
            return False
        if line_start <= start:
            return not re.match(IN_BLOCK, f"{before} ") and not before.startswith("#")
        if re.match(LEAD_IN, before):
            return False
        return not (re.match(IN_BLOCK, self.text[line_start:]) or self.text.startswith("**", end))

    def release(self, reply: Reply) -> list[Piece]:
        cuts, self.cuts = self.cuts, []
        spans = [sentence.span for sentence in reply.sentences]
        return [self.piece(reply.sentences, cut) for cut in cuts if not any(a < cut < b for a, b in spans)]

    def finish(self, reply: Reply | None) -> list[Piece]:
        """`reply` is None for a text that is blank."""
        if reply is None:
            return [self.piece((), len(self.text))] if self.text else []
        self.find_cuts(self.text + " ")
        return [*self.release(reply), self.piece(reply.sentences, len(self.text))]

    def piece(self, judged: Sequence[Sentence], end: int) -> Piece:
        sentences = [
            sentence
            for sentence in judged
            if sentence.span[0] < end
            and (
                sentence.span[1] > self.released
                or GRAVITY[sentence.decision] > GRAVITY[self.decided.get(sentence.span[0], "send")]
            )
        ]
        self.decided.update((sentence.span[0], sentence.decision) for sentence in sentences)
        decision = gravest(sentences)
        detail = " ".join(sentence.detail for sentence in sentences if sentence.decision == decision != "send")
        text, self.released = self.text[self.released : end], end
        return Piece(text, decision, detail, sentences)
