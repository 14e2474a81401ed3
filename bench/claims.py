#!/usr/bin/env python3
"""The speed of `warrant verify`: claims a second on one core, a one-shot run, and time against the length of a text.

The peer of the batch is the same command on lines that it must refuse, which is all of its work but the judging.
The peer of the one-shot run is `warrant --version`, and that of an aggregate is SQLite on the same rows in memory.
With --baseline, the batch and a reply are also measured on that binary.
"""

import argparse
import json
import os
import random
import sqlite3
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROWS = 1000
REPLIES = 1000
REPEATS = 7
REGIONS = ["North", "South", "East", "West"]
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


def rate_of(warrant: str, table: Path, claims: list[str]) -> float:
    judged = batch(warrant, table, claims)
    if verified(judged) != len(claims):
        raise SystemExit(f"{warrant} verified only {verified(judged)} of {len(claims)} true claims")
    return len(claims) / judged.cpu_seconds


def measure_throughput(warrant: str, baseline: str | None, table: Path, claims: list[str]) -> None:
    rate = rate_of(warrant, table, claims)
    ratio = len(claims) / rate / batch(warrant, table, [""] * len(claims)).cpu_seconds
    print(f"batch     {rate:,.0f} claims a second of CPU time, {ratio:.1f} times the cost of refusing as many lines")
    if baseline:
        peer = rate_of(baseline, table, claims)
        print(f"          {rate / peer:.2f} times the baseline's {peer:,.0f}")


def seconds_per_reply(warrant: str, table: Path, claims: list[str]) -> float:
    def cpu_seconds(count: int) -> float:
        lines = table.with_suffix(".jsonl")
        replies = (" ".join(claims[5 * i : 5 * i + 5]) for i in range(count))
        lines.write_text("".join(json.dumps({"text": reply}) + "\n" for reply in replies))
        result = run([warrant, "verify", "-k", str(table), "--reply", "--batch", "-"], lines)
        sent = sum(json.loads(line).get("decision") == "send" for line in result.output.splitlines())
        if sent != count:
            raise SystemExit(f"{warrant} sent only {sent} of {count} true replies")
        return result.cpu_seconds

    return (cpu_seconds(REPLIES + 1) - cpu_seconds(1)) / REPLIES


def measure_reply(warrant: str, baseline: str | None, table: Path, claims: list[str]) -> None:
    own = seconds_per_reply(warrant, table, claims)
    beside = f", {own / seconds_per_reply(baseline, table, claims):.2f} times the baseline's time" if baseline else ""
    print(f"reply     five sentences in {own * 1000:.2f} ms{beside}")


def sales(table: Path, rows: int) -> sqlite3.Connection:
    """Writes a table of sales, and returns the same rows in SQLite."""
    chance = random.Random(1)
    records = [
        (i + 1, chance.choice(REGIONS), chance.randrange(1, 50), chance.randrange(5, 90000)) for i in range(rows)
    ]
    table.write_text("sale_id,region,units,amount (USD)\n" + "".join(",".join(map(str, r)) + "\n" for r in records))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE sales (sale_id INTEGER PRIMARY KEY, region TEXT, units INTEGER, amount INTEGER)")
    database.executemany("INSERT INTO sales VALUES (?, ?, ?, ?)", records)
    return database


AGGREGATES = {
    "sum": ({"sum": ["sales", "amount"]}, "SELECT sum(amount) FROM sales"),
    "filtered sum": (
        {"sum": [{"filter": ["sales", {"is": [{"cell": "region"}, "North"]}]}, "amount"]},
        "SELECT sum(amount) FROM sales WHERE region = 'North'",
    ),
    "count over a bound": (
        {"count": {"filter": ["sales", {"above": [{"cell": "units"}, 20]}]}},
        "SELECT count(*) FROM sales WHERE units > 20",
    ),
    "sum of products": (
        {"sum": ["sales", {"product": [{"cell": "units"}, {"cell": "amount"}]}]},
        "SELECT sum(units * amount) FROM sales",
    ),
    "largest group": (
        {"max": [{"group": ["region", "sales"]}, {"sum": [{"members": []}, "amount"]}]},
        "SELECT max(total) FROM (SELECT sum(amount) AS total FROM sales GROUP BY region)",
    ),
}


def measure_aggregates(warrant: str, table: Path, rows: int) -> None:
    database = sales(table, rows)
    command = [warrant, "verify", "-k", str(table), "--batch", "-"]
    environment = {**os.environ, "XDG_CACHE_HOME": str(table.parent)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as child:

        def own_seconds(formula: object) -> float:
            assert child.stdout is not None
            start = time.perf_counter()
            print(json.dumps({"formula": formula}), file=child.stdin, flush=True)
            verdict = json.loads(child.stdout.readline())
            if verdict["status"] != "verified":
                raise SystemExit(f"{formula} was not verified: {verdict['detail']}")
            return time.perf_counter() - start

        def peer_seconds(query: str) -> float:
            start = time.perf_counter()
            database.execute(query).fetchone()
            return time.perf_counter() - start

        own_seconds({"some": {"named": "sale 1"}})  # Waits for the table to load.
        for name, (formula, query) in AGGREGATES.items():
            claim = {"is": [formula, database.execute(query).fetchone()[0]]}
            first = own_seconds(claim)
            own = statistics.median(own_seconds(claim) for _ in range(REPEATS))
            peer = statistics.median(peer_seconds(query) for _ in range(REPEATS))
            print(
                f"aggregate {name} of {rows:,} rows: {own * 1000:.1f} ms, {own / peer:.2f} times SQLite's time;"
                f" {first / peer:.2f} times at first, with its new columns to read"
            )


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
    for count in (150, 600, 2400):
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
    parser.add_argument("--baseline", help="an earlier binary, to measure in the same run")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the rows of the aggregates")
    arguments = parser.parse_args()
    warrant = arguments.warrant
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "catalogue.csv"
        claims = catalogue(table) * 5
        measure_throughput(warrant, arguments.baseline, table, claims)
        measure_reply(warrant, arguments.baseline, table, claims)
        measure_one_shot(warrant)
        measure_length(warrant, table, claims)
        measure_aggregates(warrant, Path(folder) / "sales.csv", arguments.rows)


if __name__ == "__main__":
    main()
