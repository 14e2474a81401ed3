#!/usr/bin/env bash
# Installs the wheel and the npm tarball in DIST, and the last commit from a git URL, each into an empty project. Runs
# the README's examples with each. The installs from git pack BINARY, to spare a build: clients.sh DIST BINARY
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

install_packages python3-venv
dist=$(realpath "$1")
binary=$(realpath "$2")
url=git+file://$root
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset WARRANT_BINARY

# enter_project LANGUAGE FILE: FILE gets the README's first example in that language.
enter_project() {
  cd "$(mktemp -d -p "$scratch")"
  cp "$root/examples/products.csv" .
  awk -v fence="\`\`\`$1" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' "$root/README.md" >"$2"
}

# try_project BIN_FOLDER COMMAND...
try_project() {
  expect 0 "It costs \$310." "${@:2}"
  expect 0 verified "$1/warrant" verify -k products.csv "The Summit Tent costs \$310."
  expect 2 'replies: 4' "$1/warrant-check" "$root/tests/clients/support/conversations.jsonl" -k products.csv
}

try_python() {
  for source in "$dist"/*.whl "$url"; do
    enter_project python example.py
    /usr/bin/python3 -m venv venv
    WARRANT_BINARY=$binary quietly venv/bin/pip install --no-index --no-cache-dir "$source"
    try_project venv/bin venv/bin/python example.py
    note "pip installs $source, and the README's example runs"
  done
}

try_node() {
  for source in "$url" "$dist"/*.tgz; do
    enter_project ts example.mjs
    echo '{"type": "module"}' >package.json
    WARRANT_BINARY=$binary quietly npm install --prefer-offline --no-audit --no-fund "$source"
    test "$(echo node_modules/*)" = node_modules/warrant-check
    try_project node_modules/.bin node example.mjs
    note "npm installs $source, and the README's example runs"
  done

  cp "$root/examples/assistant.ts" .
  ln -s "$root"/node_modules/{openai,@anthropic-ai,@types} node_modules
  quietly "$root/node_modules/.bin/tsc" --noEmit --strict --skipLibCheck --module nodenext assistant.ts
  quietly "$root/node_modules/.bin/node" --test "$root/tests/package/assistant.test.mjs"
  note "The TypeScript example runs with the official SDKs"
}

try_python &
try_node
wait $!
