#!/usr/bin/env python3
"""Loading and reasoning at scale, against serdi, sqlite3 and gringo in the same run."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

EX = "http://example.org/"
RDF_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"
TRIPLES_PER_ITEM = 8
CLAIMS = 5000


@dataclass
class Run:
    first_answer: float  # Seconds of processor time, as is the next.
    per_claim: float
    total: float  # Seconds on the clock.
    peak_bytes: int


def write_catalogue(path: Path, triples: int) -> list[str]:
    """Writes items with a label, a class, three links and three values. Returns true claims about them."""
    chance = random.Random(1)
    items = triples // TRIPLES_PER_ITEM
    asked = set(chance.sample(range(items), CLAIMS + 1))
    claims = []
    with path.open("w") as out:
        for item in range(items):
            maker, seller, whole = (chance.randrange(items) for _ in range(3))
            facts = (
                f'{LABEL} "Model M{item}"',
                f"{RDF_TYPE} <{EX}Kind{item % 50}>",
                f"<{EX}manufacturer> <{EX}item{maker}>",
                f"<{EX}seller> <{EX}item{seller}>",
                f"<{EX}partOf> <{EX}item{whole}>",
                f'<{EX}price> "{chance.randrange(100_000)}"^^{INTEGER}',
                f'<{EX}code> "X{chance.randrange(10**8)}"',
                f'<{EX}colour> "shade {item % 100}"@en',
            )
            out.writelines(f"<{EX}item{item}> {fact} .\n" for fact in facts)
            if item in asked:
                claims.append(f"The manufacturer of Model M{item} is Model M{maker}.")
    chance.shuffle(claims)
    return claims


def write_tree(graph: Path, program: Path, nodes: int) -> list[str]:
    """Writes one random tree for each side. Returns a thousand claims that only its closure holds."""
    chance = random.Random(2)
    parent = {node: chance.randrange(node) for node in range(1, nodes)}
    graph.write_text(
        f"<{EX}locatedIn> {RDF_TYPE} <http://www.w3.org/2002/07/owl#TransitiveProperty> .\n"
        + "".join(f"<{EX}N{node}> <{EX}locatedIn> <{EX}N{above}> .\n" for node, above in parent.items())
    )
    program.write_text(
        "".join(f"edge({node},{above}).\n" for node, above in parent.items())
        + "within(X,Y) :- edge(X,Y).\nwithin(X,Z) :- edge(X,Y), within(Y,Z).\n#show.\n"
    )
    claims: list[str] = []
    while len(claims) < 1000:
        line = [chance.randrange(1, nodes)]
        while line[-1] != 0:
            line.append(parent[line[-1]])
        if len(line) > 2:
            claims.append(f"N{line[0]} is located in N{chance.choice(line[2:])}.")
    return claims


def write_orders(path: Path, rows: int) -> str:
    """Writes an export of orders with an id, names, a date, numbers and categories. Returns a true claim."""
    chance = random.Random(3)
    states = ("paid", "shipped", "delivered", "cancelled")
    with path.open("w") as out:
        out.write("Order ID,Customer,Order date,SKU,Quantity,Total (USD),Status,City\n")
        for row in range(rows):
            date = f"202{chance.randrange(6)}-{chance.randrange(1, 13):02}-{chance.randrange(1, 29):02}"
            out.write(
                f"{1_000_000 + row},Customer {chance.randrange(100_000)},{date},KT-{chance.randrange(5000)},"
                f"{chance.randrange(1, 20)},{chance.randrange(100_000) / 100:.2f},{states[row % 4]},"
                f"Town {chance.randrange(500)}\n"
            )
    return "The status of order 1000001 is shipped."


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def send(stream: IO[bytes], lines: list[bytes]) -> None:
    stream.writelines(lines)
    stream.flush()


def verify(warrant: str, source: Path, claims: list[str], cache: str = "off") -> Run:
    """Asks the first claim alone and then the rest. All must verify."""
    lines = [json.dumps({"id": number, "claim": claim}).encode() + b"\n" for number, claim in enumerate(claims)]
    start = time.perf_counter()
    command = [warrant, "verify", "-k", str(source), "--batch", "-"]
    environment = os.environ | {"WARRANT_CACHE": cache}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as child:
        requests, replies = child.stdin, child.stdout
        assert requests and replies
        send(requests, lines[:1])
        answers = [replies.readline()]
        first = processor_seconds(child.pid)
        writer = threading.Thread(target=send, args=(requests, lines[1:]))
        writer.start()
        answers += [replies.readline() for _ in lines[1:]]
        last = processor_seconds(child.pid)
        writer.join()
        status = dict(line.split(":", 1) for line in Path(f"/proc/{child.pid}/status").read_text().splitlines())
    total = time.perf_counter() - start
    for answer in answers:
        assert json.loads(answer)["status"] == "verified", answer
    return Run(first, (last - first) / max(1, len(lines) - 1), total, int(status["VmHWM"].split()[0]) * 1024)


def seconds_of(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def report(what: str, figure: float, target: float, detail: str) -> None:
    print(f"{what}: {figure:.2f} (at most {target:g}: {'met' if figure <= target else 'MISSED'}); {detail}", flush=True)


def measure_load(warrant: str, source: Path, claim: str, triples: int, repeats: int) -> None:
    syntax = "turtle" if source.suffix == ".ttl" else "ntriples"
    peer = statistics.median(seconds_of("serdi", "-i", syntax, source) for _ in range(repeats))
    runs = [verify(warrant, source, [claim]) for _ in range(repeats)]
    ours = statistics.median(run.total for run in runs)
    report(f"{syntax}, times serdi", ours / peer, 2, f"{ours:.2f} s against {peer:.2f} s")
    peak = max(run.peak_bytes for run in runs)
    report(f"{syntax}, bytes a triple", peak / triples, 100, f"{peak / 1e6:.0f} MB at the peak, for the whole process")


def measure_table(warrant: str, folder: Path, rows: int, repeats: int) -> None:
    source = folder / "orders.csv"
    claim = write_orders(source, rows)
    imports = (seconds_of("sqlite3", ":memory:", f".import --csv '{source}' orders") for _ in range(repeats))
    peer = statistics.median(imports)
    runs = [verify(warrant, source, [claim]) for _ in range(repeats)]
    ours = statistics.median(run.total for run in runs)
    report("csv, times sqlite3", ours / peer, 2, f"{ours:.2f} s against {peer:.2f} s")
    peak, size = max(run.peak_bytes for run in runs), source.stat().st_size
    report("csv, memory in times its size", peak / size, 4, f"{peak / 1e6:.0f} MB at the peak for {size / 1e6:.0f} MB")


def measure_closure(warrant: str, folder: Path, repeats: int) -> None:
    claims = write_tree(folder / "tree.nt", folder / "tree.lp", 100_000)
    peer = statistics.median(seconds_of("gringo", folder / "tree.lp") for _ in range(repeats))
    ours = statistics.median(verify(warrant, folder / "tree.nt", claims).total for _ in range(repeats))
    report("closure, share of gringo", ours / peer, 0.2, f"{ours:.2f} s with loading, against {peer:.2f} s")


def measure_growth(warrant: str, folder: Path, small: Run, triples: int) -> None:
    large = verify(warrant, folder / "large.nt", write_catalogue(folder / "large.nt", triples * 10))
    print(f"ten times the triples: {large.first_answer / small.first_answer:.1f} times the load time", end="")
    print(f" ({large.first_answer:.1f} s), {large.peak_bytes / small.peak_bytes:.1f} times the memory")
    detail = f"{large.per_claim * 1e6:.0f} against {small.per_claim * 1e6:.0f} microseconds"
    report("ten times the triples, time per claim", large.per_claim / small.per_claim, 2, detail)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", nargs="?", default="build/warrant")
    parser.add_argument("--triples", type=int, default=1_000_000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-growth", action="store_true", help="leave out the run with ten times the triples")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = folder / "small.nt"
        claims = write_catalogue(source, options.triples)
        with (folder / "small.ttl").open("wb") as out:
            prefixed = f"@prefix : <{EX}> .\n".encode() + source.read_bytes()
            subprocess.run(["serdi", "-i", "turtle", "-o", "turtle", "-"], input=prefixed, stdout=out, check=True)
        for each in (source, folder / "small.ttl"):
            measure_load(options.warrant, each, claims[0], options.triples, options.repeats)
        starts = [verify(options.warrant, source, claims[:1], str(folder / "cache")).total for _ in range(2)]
        print(f"with the cache: first start {starts[0]:.2f} s, second {starts[1]:.3f} s")
        measure_table(options.warrant, folder, options.rows, options.repeats)
        measure_closure(options.warrant, folder, options.repeats)
        if not options.no_growth:
            measure_growth(options.warrant, folder, verify(options.warrant, source, claims), options.triples)


if __name__ == "__main__":
    main()
