#!/usr/bin/env python3
"""Checks that each folder under src/ includes only from itself and the layers declared before it.

The folders that read a sentence may not include the evaluator, so that no reading is chosen for being true.
"""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
READERS = ("catalog", "english", "layout", "spans", "reading")


def peeking_readers() -> list[str]:
    files = (file for folder in READERS for file in (SOURCE / "claims" / folder).iterdir())
    return [
        f"src/{file.relative_to(SOURCE)}: a reader may not include the evaluator"
        for file in files
        if re.search(r'^#include "claims/(evaluation|decision|domain)', file.read_text(), re.MULTILINE)
    ]


def main() -> int:
    order = [*re.findall(r"^warrant_layer\((\w+)", (SOURCE / "CMakeLists.txt").read_text(), re.MULTILINE), "cli"]
    faults = [f"src/{path.name}: not a layer" for path in SOURCE.iterdir() if path.is_dir() and path.name not in order]
    faults += peeking_readers()
    for position, layer in enumerate(order):
        for file in [*(SOURCE / layer).rglob("*.h"), *(SOURCE / layer).rglob("*.cpp")]:
            for used in re.findall(r'^#include "([^/"]+)/', file.read_text(), re.MULTILINE):
                if used == ".." or used in order[position + 1 :]:
                    faults.append(f"src/{file.relative_to(SOURCE)}: {layer} may not include from {used}")
    print("\n".join(faults) or f"layers: {' < '.join(order)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
