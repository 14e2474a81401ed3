"""Checks what a language model says against your own data.

checker = Checker(knowledge=["products.csv"])
result = checker.check_reply(draft, messages=messages)
"""

from .asynchronous import AsyncChecker
from .checker import Checker
from .errors import InputError, WarrantError
from .guard import Guarded
from .results import Computation, Decision, Evidence, Excerpt, Lookup, Part, Reply, Sentence, Verdict
from .stream import Piece
from .summary import Finding, Summary

__all__ = [
    "AsyncChecker",
    "Checker",
    "Computation",
    "Decision",
    "Evidence",
    "Excerpt",
    "Finding",
    "Guarded",
    "InputError",
    "Lookup",
    "Part",
    "Piece",
    "Reply",
    "Sentence",
    "Summary",
    "Verdict",
    "WarrantError",
]
