#!/usr/bin/env python3
"""What a reply costs when its conversation brings the knowledge, loading included.

The peer is the same batch with the messages under a name that warrant ignores, which is the cost of the JSON alone.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

from claims import MAKERS, NOUNS, run

REPLY = "Order W1000000 has shipped. The total of W1000000 is $387."
OPERATORS_ROWS = 200_000

Message = dict[str, object]


def conversation(size: int) -> list[Message]:
    """Calls of get_order_details whose results add up to `size` bytes."""
    chance = random.Random(1)
    messages: list[Message] = []
    while size > 0:
        number = len(messages) // 2
        order_id = f"W{1_000_000 + number}"
        items = [
            {
                "name": f"{chance.choice(MAKERS)} {chance.choice(NOUNS)}",
                "item_id": str(chance.randrange(10**9, 10**10)),
                "price": chance.randrange(500, 90_000) / 100,
                "options": {"colour": chance.choice(["red", "grey", "blue"]), "size": chance.choice("SML")},
            }
            for _ in range(6)
        ]
        order = {"order_id": order_id, "status": "shipped", "currency": "USD", "total": 387, "items": items}
        result = json.dumps(order)
        function = {"name": "get_order_details", "arguments": json.dumps({"order_id": order_id})}
        messages += [
            {"role": "assistant", "tool_calls": [{"id": str(number), "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": str(number), "content": result},
        ]
        size -= len(result)
    return [*messages, {"role": "user", "content": "Where is order W1000000?"}]


def seconds_each(command: list[str], line: Message, count: int, folder: Path) -> tuple[float, str]:
    """The CPU time of one more line, without the start-up, and the decision."""
    lines = folder / "lines.jsonl"
    times = []
    for repeats in (1, 1 + count):
        lines.write_text((json.dumps(line) + "\n") * repeats)
        result = run(command, lines)
        times.append(result.cpu_seconds)
    return (times[1] - times[0]) / count, json.loads(result.output.splitlines()[-1])["decision"]


def measure(name: str, command: list[str], size: int, count: int, folder: Path) -> float:
    messages = conversation(size)
    own, decision = seconds_each(command, {"text": REPLY, "messages": messages}, count, folder)
    peer, _ = seconds_each(command, {"text": "", "ignored": messages}, count, folder)
    if decision != "send":
        raise SystemExit(f"{name}: a true reply got {decision}")
    print(f"{name:34} {own * 1000:7.2f} ms a reply; reading the line alone takes {peer * 1000:.2f} ms")
    return own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warrant", help="the binary to measure")
    parser.add_argument("--replies", type=int, default=400, help="how many to time at 20 KB")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    command = [arguments.warrant, "verify", "--reply", "--batch", "-"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = measure("20 KB of tool results", command, 20_000, arguments.replies, folder)
        large = measure("200 KB", command, 200_000, max(arguments.replies // 10, 1), folder)
        print(f"ten times the bytes cost {large / small:.1f} times as much")
        orders = folder / "orders.csv"
        rows = (f"W{1_000_000 + row},pending,{row % 900}\n" for row in range(OPERATORS_ROWS))
        orders.write_text("order_id,status,total\n" + "".join(rows))
        os.environ["WARRANT_CACHE"] = str(folder / "cache")
        run([arguments.warrant, "knowledge", "describe", "-k", str(orders)])
        over = f"20 KB over a file of {OPERATORS_ROWS:,} rows"
        measure(over, [*command, "-k", str(orders)], 20_000, arguments.replies, folder)


if __name__ == "__main__":
    main()
