"""Makes a fuzz target's first inputs from the project's own examples and tests: seeds.py TARGET FOLDER."""

import hashlib
import json
import re
import struct
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGEST = 16384


def files(*patterns):
    found = (path for top in ("examples", "lib", "tests") for name in patterns for path in (ROOT / top).rglob(name))
    return sorted(path for path in found if "findings" not in path.parts)


def fenced(language):
    text = "".join(page.read_text() for page in sorted((ROOT / "docs").glob("*.md")))
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def raw_strings(folder):
    text = "".join(source.read_text() for source in sorted((ROOT / "tests" / folder).glob("*.cpp")))
    return [body for _, body in re.findall(r'(?s)R"(\w*)\((.*?)\)\1"', text)]


def english():
    for line in "".join(path.read_text() for path in files("cases.jsonl", "replies.jsonl")).splitlines():
        case = json.loads(line)
        yield f"{case.get('context', '')}\n{case.get('claim') or case.get('text', '')}"


def tables():
    for path in files("*.csv", "*.tsv", "*.json", "*.xlsx", "*.ttl", "*.rules", "*.dl", "*.md"):
        content = path.read_bytes()
        if path.suffix in (".csv", ".tsv"):
            content = b"".join(content.splitlines(keepends=True)[:6])
        yield path.name.encode() + b"\n" + content
    for name in ("a.csv", "a.json", "a.jsonl", "a.ttl", "a.md", "a.txt?format=datalog"):
        yield from (f"{name}\n{body}" for body in raw_strings("knowledge"))
    yield "a.csv?delimiter=semicolon&decimal=comma&dates=dmy&header=2&key=Id\nT\nId;Due;Sum\na;1.2.2024;1.200,5\n"
    yield "a.txt\nThe capital of France is Paris. Ada Lovelace was born in 1815.\n"


def ail():
    return [path.read_bytes() for path in files("*.ail")] + fenced("ail(?:ang)?") + raw_strings("ail")


def tardy():
    return [path.read_bytes() for path in files("*.tardy")] + fenced("tardy") + raw_strings("agents")


def lisp():
    cases = [line for path in (ROOT / "tests/lisp/cases").glob("*.clj") for line in path.read_text().splitlines()]
    return [line for line in cases if not line.startswith(";")] + fenced("clojure") + ['{:op :eval :form "1"}']


def dump():
    fields = [b"id", hashlib.sha256(b"42").digest(), b"42", b"{}"]
    yield b"TARDYDAT\1" + b"".join(struct.pack("<I", len(field)) + field for field in fields)


def receipt():
    sample = (ROOT / "tests/fuzz/receipt.seed").read_text()
    yield sample
    for held in json.loads(sample.split("\n", 1)[1])["objects"].values():
        if '"salt"' in held.get("text", ""):
            yield "invocation\n" + re.sub("sha256:[0-9a-f]{64}", "sha256:" + "0" * 64, held["text"])


def json_rpc():
    arguments = {"claim": "It is.", "triples": [["a", "b", "c"]], "limit": 2, "flags": {"a": ""}, "args_json": "[1]"}
    skill = {"skill_id": "check_claim"}
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    parts = [{"kind": "data", "type": "data", "data": arguments}, {"kind": "text", "text": "It is."}]
    calls = [
        ("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "c"}}),
        *((method, {"_meta": meta}) for method in ("ping", "server/discover", "tools/list")),
        ("tools/call", {"name": "check_claim", "arguments": arguments, "_meta": meta}),
        ("tools/call", {"name": "check_claim", "arguments": arguments}),
        ("tasks/send", {"id": "t", "metadata": skill, "message": {"role": "user", "parts": parts[:1]}}),
        *((method, {"id": "t", "pageSize": 1}) for method in ("tasks/get", "GetTask", "ListTasks", "CancelTask")),
    ]
    for method, role in (("message/send", "user"), ("SendMessage", "ROLE_USER")):
        calls += [
            (method, {"message": {"messageId": "m", "role": role, "metadata": skill, "parts": [p]}}) for p in parts
        ]
    messages = [{"jsonrpc": "2.0", "id": 1, "method": method, "params": params} for method, params in calls]
    return map(json.dumps, [*messages, messages[:3]])


if __name__ == "__main__":
    targets = {seeds.__name__: seeds for seeds in (english, tables, ail, tardy, lisp, dump, receipt, json_rpc)}
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in targets[sys.argv[1]]():
        data = seed.encode() if isinstance(seed, str) else seed
        if len(data) <= LARGEST:
            (folder / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)
