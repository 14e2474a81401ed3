#!/usr/bin/env python3
"""Checks a record from docs/formats.md alone: read_record.py STATE/record.db PUBLIC_KEY.

It shares no code with warrant, and needs only Python, the programs openssl and zstd, and the dictionary of packs.
"""

import base64
import functools
import hashlib
import json
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

ED25519_DER_PREFIX = bytes.fromhex("302a300506032b6570032100")
DICTIONARY = Path(__file__).resolve().parent.parent / "lib/record/pack-dictionary"


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(problem)


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def tree_root(hashes: list[bytes]) -> bytes:
    if len(hashes) == 1:
        return sha256(b"\0" + hashes[0])
    split = 1 << ((len(hashes) - 1).bit_length() - 1)
    return sha256(b"\1" + tree_root(hashes[:split]) + tree_root(hashes[split:]))


def signed_lines(note: str, key: str) -> list[str]:
    """The text of a note that the key has signed."""
    text, signature = note.split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_bytes(ED25519_DER_PREFIX + base64.b64decode(key.split("+", 2)[2])[1:])
        Path(folder, "text").write_bytes(text.encode() + b"\n")
        Path(folder, "signature").write_bytes(base64.b64decode(signature.split()[2])[4:])
        command = "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in text -sigfile signature"
        verified = subprocess.run(command.split(), cwd=folder, capture_output=True, check=False).returncode == 0
    require(verified, "a signature does not verify")
    return text.split("\n")


@functools.lru_cache(maxsize=1)
def packed(store: sqlite3.Connection, entry: int) -> dict[bytes, bytes]:
    """The objects in an entry's pack, by their hashes."""
    row = store.execute(
        "SELECT payload FROM objects WHERE id = ? AND kind = 'warrant/pack/v1'", (entry << 20,)
    ).fetchone()
    if not row:
        return {}
    unpacked = subprocess.run(["zstd", "-dc", "-D", DICTIONARY], input=row[0], capture_output=True, check=False)
    require(unpacked.returncode == 0, f"entry {entry}: its pack has been changed")
    objects, rest = {}, unpacked.stdout
    while rest:
        line, rest = rest.split(b"\n", 1)
        size = int(line.split()[2])
        objects[sha256(rest[:size])], rest = rest[:size], rest[size:]
    return objects


def payload(store: sqlite3.Connection, entry: int, ref: str) -> bytes:
    digest = bytes.fromhex(ref.removeprefix("sha256:"))
    if digest in packed(store, entry):
        return packed(store, entry)[digest]
    row = store.execute(
        "SELECT coalesce(o.payload, s.payload, '') FROM objects o LEFT JOIN shared s USING (hash)"
        " WHERE id BETWEEN ? AND ? AND hash = ?",
        (entry << 20, ((entry + 1) << 20) - 1, digest),
    ).fetchone()
    require(row and sha256(row[0]) == digest, f"entry {entry}: {ref} is missing or changed")
    return bytes(row[0])


def shared(store: sqlite3.Connection, ref: str) -> bytes:
    digest = bytes.fromhex(ref.removeprefix("sha256:"))
    row = store.execute("SELECT payload FROM shared WHERE hash = ?", (digest,)).fetchone()
    require(row and sha256(row[0]) == digest, f"{ref} is missing or changed")
    return bytes(row[0])


def check_knowledge(store: sqlite3.Connection, ref: str, replaced: dict[str, str]) -> None:
    while ref in replaced:
        ref = replaced[ref]
    stored = shared(store, ref)
    if stored.startswith(b"{"):
        for piece in json.loads(stored)["pieces"]:
            shared(store, piece)


def checked_input(store: sqlite3.Connection, entry: int, record_ref: str, replaced: dict[str, str]) -> bytes:
    """Checks every object of an entry, and returns its arguments."""
    record = json.loads(payload(store, entry, record_ref))
    refs = [record["output"], record["plan"]]
    for attachment in record["attachments"]:
        if attachment["semanticId"].startswith("warrant/knowledge/"):
            check_knowledge(store, attachment["ref"], replaced)
        else:
            refs.append(attachment["ref"])
    for effect_ref in record["effects"]:
        effect = json.loads(payload(store, entry, effect_ref))
        refs += filter(None, [effect["requestRef"], effect["resultRef"]])
    for ref in refs:
        payload(store, entry, ref)
    return payload(store, entry, record["input"])


def replacements(store: sqlite3.Connection) -> dict[str, str]:
    """Each row of `replaced` must be borne out by the erasure that it names."""
    replaced = {}
    for key, number in store.execute("SELECT key, entry FROM state WHERE space = 'replaced'").fetchall():
        entry = json.loads(store.execute("SELECT body FROM entries WHERE number = ?", (number,)).fetchone()[0])
        require(entry["writtenBy"] == "operator:erase", f"entry {number} is no erasure")
        old = "sha256:" + key.decode()
        replaced[old] = json.loads(checked_input(store, number, entry["transitionRef"], {}))["replaced"][old]
    return replaced


def check(store: sqlite3.Connection, key: str) -> int:
    """Returns the number of entries. The key is the log's first."""
    version, checkpoint = store.execute("SELECT format, checkpoint FROM head").fetchone()
    require(version in (1, 2, 3), "unknown format")
    replaced = replacements(store)
    hashes: list[bytes] = []
    unaccounted: set[int] = set()
    for number, body, erased_by in store.execute("SELECT number, body, erased_by FROM entries ORDER BY number"):
        entry = json.loads(body)
        link = "sha256:" + (hashes[-1] if hashes else bytes(32)).hex()
        require(entry["entryIndex"] == number == len(hashes), f"entry {number} is out of place")
        require(entry["prevEntryHash"] == link, f"entry {number} does not follow the one before it")
        hashes.append(sha256(body))
        if erased_by is not None:
            unaccounted.add(number)
            continue
        arguments = json.loads(checked_input(store, number, entry["transitionRef"], replaced))
        if entry["writtenBy"] == "operator:erase":
            unaccounted -= {erased for first, last in arguments["entries"] for erased in range(first, last + 1)}
        elif entry["writtenBy"] == "operator:key":
            title, start, key = signed_lines(arguments["handover"], key)
            require((title, start) == ("warrant key handover", str(number)), f"entry {number} is no handover")
    require(not unaccounted, f"no erasure accounts for {sorted(unaccounted)}")
    expected = [key.split("+")[0], str(len(hashes)), base64.b64encode(tree_root(hashes)).decode()]
    require(signed_lines(checkpoint.decode(), key) == expected, "the checkpoint is not of these entries")
    return len(hashes)


if __name__ == "__main__":
    database = sqlite3.connect(Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
    database.text_factory = bytes
    database.execute("BEGIN")
    print(f"ok: {check(database, sys.argv[2].strip())} entries")
