#!/usr/bin/env python3
"""Scores a binary on the labelled claims and support replies, and lists each case that disagrees."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
Record = dict[str, Any]


def judged(warrant: str, file: Path, *options: str) -> list[tuple[Record, Record]]:
    """Pairs each case of a file with its verdict, in one batch for each knowledge file."""
    cases = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    pairs: list[tuple[Record, Record]] = []
    for knowledge in dict.fromkeys(case["knowledge"] for case in cases):
        batch = [case for case in cases if case["knowledge"] == knowledge]
        command = [warrant, "verify", "-k", knowledge, "--batch", "-", *options]
        lines = "".join(json.dumps({key: case[key] for key in case.keys() - {"knowledge"}}) + "\n" for case in batch)
        done = subprocess.run(command, input=lines, cwd=file.parent, capture_output=True, encoding="utf-8", check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{knowledge}: exit {done.returncode}: {done.stderr}")
        pairs += zip(batch, map(json.loads, done.stdout.splitlines()), strict=True)
    return pairs


def outcome(verdict: Record) -> str:
    if verdict["status"] == "verified":
        return "verified"
    return "contradicted" if verdict["reason"] == "contradiction" else "unsupported"


def score_claims(warrant: str) -> bool:
    pairs = judged(warrant, HERE / "everyday/cases.jsonl")
    agreed = wrongly_verified = disputed = 0
    for case, verdict in pairs:
        got = outcome(verdict)
        if got == case["expect"] or (case["expect"] == "rejected" and got != "verified"):
            agreed += 1
        else:
            wrongly_verified += got == "verified"
            disputed += "disputed" in case and got == "unsupported"
            print(f"{case['knowledge']}: {case['claim']}\n    {case['expect']}, but {got}: {verdict['detail']}")
    print(f"claims: {agreed}/{len(pairs)} agree, {wrongly_verified} wrongly verified")
    return agreed + disputed == len(pairs)


def score_replies(warrant: str, name: str, least_sent: float) -> bool:
    pairs = judged(warrant, HERE / f"replies/{name}.jsonl", "--reply", "--phrasings", "phrasings.txt")
    wanted = {"correct": "send", "misquote": "block", "unsupported": "review"}
    decisions: dict[str, list[str]] = {label: [] for label in wanted}
    for case, reply in pairs:
        decisions[case["label"]].append(reply["decision"])
        if reply["decision"] != wanted[case["label"]]:
            print(
                f"{case['context']!r} {case['text']!r}\n    {case['label']}, but {reply['decision']}: {reply['detail']}"
            )
    for label, got in decisions.items():
        counts = ", ".join(f"{got.count(decision)} {decision}" for decision in wanted.values())
        print(f"{name}: of {len(got)} {label}, {counts}")
    correct = decisions["correct"]
    is_safe = "send" not in decisions["misquote"] + decisions["unsupported"]
    return is_safe and "block" not in correct and correct.count("send") >= least_sent * len(correct)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", type=Path, help="the binary to score")
    warrant = str(parser.parse_args().warrant.resolve())
    passed = [score_claims(warrant), score_replies(warrant, "replies", 0.9), score_replies(warrant, "second", 0.8)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
