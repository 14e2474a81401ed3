#!/usr/bin/env bash
# The Python client against the given binary. Debian's pytest belongs to Debian's Python.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
WARRANT_BINARY=$(realpath "$1") PYTHONPATH=$here/../../clients/python \
  exec /usr/bin/python3 -B -m pytest -q -p no:cacheprovider -W error "$here/python" "${@:2}"
