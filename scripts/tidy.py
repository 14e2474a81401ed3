#!/usr/bin/env python3
"""Runs clang-tidy on the C++ in the given files and folders, or on all of it.

A layer is checked as one translation unit, because nearly all of clang-tidy's time goes into headers. A clean result
is remembered under a digest of the settings and of every file of ours that the unit includes.
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warrant-tidy"
INCLUDE_ROOTS = ["src", "tests", "include"]
QUOTED_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def compiler_flags() -> list[str]:
    packages = ("serd-0", "libpq", "raptor2", "libxml-2.0", "poppler-glib")
    libraries = output_of("pkg-config", "--cflags-only-I", *packages).split()
    return [
        "-std=gnu++20",
        *(f"-I{folder}" for folder in INCLUDE_ROOTS),
        *(flag.replace("-I", "-isystem", 1) for flag in libraries),
        *(f'-DWARRANT_{name}="."' for name in ("VERSION", "BINARY", "SOURCE_DIR")),
    ]


def sources_for(path: Path) -> list[Path]:
    """A header is checked through the source of its name, or else through one that includes it."""
    if path.is_dir():
        return sorted(path.rglob("*.cpp"))
    if path.suffix not in (".cpp", ".h") or not path.exists():
        return []
    if path.with_suffix(".cpp").exists():
        return [path.with_suffix(".cpp")]
    candidates = chain(
        sorted(path.parent.glob("*.cpp")), *(sorted((ROOT / top).rglob("*.cpp")) for top in INCLUDE_ROOTS)
    )
    return list(islice((source for source in candidates if path in with_includes([source])), 1))


def translation_units(paths: list[str]) -> list[list[Path]]:
    """Groups sources by layer or language, as the build does. A file that is a whole program stands alone."""
    units: dict[Path, list[Path]] = {}
    for source in sorted({source for path in paths for source in sources_for(ROOT / path)}):
        is_program = re.search(r"\bint main\(|BENCHMARK_MAIN|void try_input\(", source.read_text())
        parts = source.relative_to(ROOT).parts
        layer = Path(*parts[: 3 if parts[1] == "lang" else 2])
        units.setdefault(source if is_program else layer, []).append(source)
    return sorted(units.values(), key=lambda unit: -sum(source.stat().st_size for source in unit))


def with_includes(sources: list[Path]) -> set[Path]:
    seen: set[Path] = set()
    pending = list(sources)
    while pending:
        file = pending.pop()
        if file not in seen:
            seen.add(file)
            folders = [file.parent, *(ROOT / folder for folder in INCLUDE_ROOTS)]
            names = QUOTED_INCLUDE.findall(file.read_text())
            pending += [folder / name for name in names for folder in folders if (folder / name).is_file()]
    return seen


def check(unit: list[Path], flags: list[str], settings: str) -> bool:
    digest = hashlib.sha256(settings.encode())
    for file in sorted(with_includes(unit)):
        digest.update(f"{file.relative_to(ROOT)}\0".encode() + file.read_bytes() + b"\0")
    stamp = CACHE / digest.hexdigest()
    if stamp.exists():
        return True
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source}"\n' for source in unit)
        joined.flush()
        command = ["clang-tidy-19", "--quiet", "--config-file=.clang-tidy", joined.name, "--", *flags]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    flags = compiler_flags()
    version = output_of("clang-tidy-19", "--version").splitlines()[0]
    settings = "\n".join([version, (ROOT / ".clang-tidy").read_text(), *flags])
    units = translation_units(sys.argv[1:] or ["src", "tests", "bench", "scripts", "packaging"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(lambda unit: check(unit, flags, settings), units))
    print(f"clang-tidy: {clean} of {len(units)} translation units are clean")
    return 0 if clean == len(units) else 1


if __name__ == "__main__":
    sys.exit(main())
