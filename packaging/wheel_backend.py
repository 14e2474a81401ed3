#!/usr/bin/env python3
"""Makes the wheel: the Python client, and the binary as one of its scripts.

pip calls this to install from a git URL, and scripts/package runs it with a folder. It needs no other package.
"""

import base64
import hashlib
import json
import platform
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))
RELEASE = f"warrant_check-{MANIFEST['version']}"
C_LIBRARY = re.compile(r"lib[cm]\.so\.6|ld-linux.*")


def platform_tag(binary: Path) -> str:
    """Promises no more than the binary keeps."""
    headers = subprocess.check_output(["objdump", "--private-headers", binary], text=True)
    if not all(C_LIBRARY.fullmatch(name) for name in re.findall(r"NEEDED +(\S+)", headers)):
        return f"linux_{platform.machine()}"
    # Packed relocations came with 2.36.
    minors = re.findall(r"GLIBC_2\.(\d+)", headers.replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36"))
    return f"manylinux_2_{max(map(int, minors))}_{platform.machine()}"


def metadata() -> bytes:
    return (
        f"Metadata-Version: 2.1\nName: {MANIFEST['name']}\nVersion: {MANIFEST['version']}\n"
        f"Summary: {MANIFEST['description']}\nLicense: {MANIFEST['license']}\nRequires-Python: >=3.10\n"
        "Classifier: Operating System :: POSIX :: Linux\nClassifier: Typing :: Typed\n"
        "Description-Content-Type: text/markdown\n\n"
    ).encode() + (ROOT / "docs/clients.md").read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    client = ROOT / "clients/python/warrant_check"
    files = {f"{client.name}/{file.name}": file.read_bytes() for file in sorted(client.glob("*.*"))}
    info, script = f"{RELEASE}.dist-info", f"{RELEASE}.data/scripts/warrant"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([ROOT / "packaging/stage", folder], check=True)
        tag = f"py3-none-{platform_tag(Path(folder, 'warrant'))}"
        files[script] = Path(folder, "warrant").read_bytes()
        files[f"{info}/NOTICES"] = Path(folder, "NOTICES").read_bytes()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: warrant\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nwarrant-check = warrant_check.__main__:main\n"
    files[f"{info}/RECORD"] = ("".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()

    name = f"{RELEASE}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path == script else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{RELEASE}.tar.gz"
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive, tempfile.NamedTemporaryFile() as info:
        for path in tracked:
            archive.add(ROOT / path, f"{RELEASE}/{path}")
        Path(info.name).write_bytes(metadata())
        archive.add(info.name, f"{RELEASE}/PKG-INFO")
    return name


if __name__ == "__main__":
    build_wheel(sys.argv[1])
