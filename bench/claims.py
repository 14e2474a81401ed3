#!/usr/bin/env python3
"""The speed of `warrant verify`: claims a second on one core, a one-shot run, and time against the length of a text.

The peer of the batch is the same command on lines that it must refuse, which is all of its work but the judging.
The peer of the one-shot run is `warrant --version`.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROWS = 1000
MAKERS = ["Northpeak", "Brightwell", "Ferrum Home", "Altura", "Lumora"]
NOUNS = ["Tent", "Lamp", "Kettle", "Stove", "Blender", "Chair", "Bottle", "Radio"]
SMALL_TABLE = Path(__file__).resolve().parent.parent / "examples" / "products.csv"


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    output: str


def run(command: list[str], stdin: Path | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as output, open(stdin or os.devnull) as source:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=output, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, output.read())


def catalogue(table: Path) -> list[str]:
    """Writes a table, and returns four true one-fact claims about each row."""
    chance = random.Random(1)
    lines = ["Product,Manufacturer,Price (USD),Weight (kg),In stock"]
    claims = []
    names: set[str] = set()
    while len(names) < ROWS:
        word = "".join(chance.choice("bdkqvz") + chance.choice("aeiou") for _ in range(4))
        names.add(f"{word.capitalize()} {chance.choice(NOUNS)}")
    for name in sorted(names):
        maker, price, weight = chance.choice(MAKERS), chance.randrange(5, 900), chance.randrange(1, 99) / 10
        lines.append(f"{name},{maker},{price},{weight},yes")
        claims += [
            f"The {name} costs ${price}.",
            f"The {name} is made by {maker}.",
            f"The weight of the {name} is {weight} kg.",
            f"The {name} is in stock.",
        ]
    table.write_text("\n".join(lines) + "\n")
    chance.shuffle(claims)
    return claims


def batch(warrant: str, table: Path, claims: list[str]) -> Run:
    lines = table.with_suffix(".jsonl")
    lines.write_text("".join(json.dumps({"id": i, "claim": claim}) + "\n" for i, claim in enumerate(claims)))
    return run([warrant, "verify", "-k", str(table), "--batch", "-"], lines)


def verified(result: Run) -> int:
    return sum(json.loads(line).get("status") == "verified" for line in result.output.splitlines())


def measure_throughput(warrant: str, table: Path, claims: list[str]) -> None:
    judged = batch(warrant, table, claims)
    refused = batch(warrant, table, [""] * len(claims))
    if verified(judged) != len(claims):
        raise SystemExit(f"only {verified(judged)} of {len(claims)} true claims were verified")
    rate = len(claims) / judged.cpu_seconds
    ratio = judged.cpu_seconds / refused.cpu_seconds
    print(f"batch     {rate:,.0f} claims a second of CPU time, {ratio:.1f} times the cost of refusing as many lines")


def measure_one_shot(warrant: str) -> None:
    command = [warrant, "verify", "-k", str(SMALL_TABLE), "The Summit Tent is made by Northpeak. It costs $130."]
    own = statistics.median(run(command).seconds for _ in range(21))
    peer = statistics.median(run([warrant, "--version"]).seconds for _ in range(21))
    # A child of this interpreter would inherit its peak, so a small parent reports it.
    timed = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    megabytes = int(timed.stderr.split()[-1]) / 1024
    print(f"one shot  {own * 1000:.1f} ms, {own / peer:.1f} times `--version`, {megabytes:.0f} MB")


def measure_length(warrant: str, table: Path, claims: list[str]) -> None:
    start_up = batch(warrant, table, claims[:1]).cpu_seconds
    for count in (1000, 4000, 16000):
        result = batch(warrant, table, [" ".join(claims[:count])])
        if verified(result) != 1:
            raise SystemExit(f"a true text of {count} sentences was not verified")
        each = (result.cpu_seconds - start_up) / count
        print(f"length    {count:6} sentences in one claim: {each * 1e6:.0f} µs each")
    endless = batch(warrant, table, ["the tent and " * 80_000])
    print(f"refusal   a megabyte without a full stop: {(endless.cpu_seconds - start_up) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", help="the binary to measure")
    warrant = parser.parse_args().warrant
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "catalogue.csv"
        claims = catalogue(table) * 5
        measure_throughput(warrant, table, claims)
        measure_one_shot(warrant)
        measure_length(warrant, table, claims)


if __name__ == "__main__":
    main()
