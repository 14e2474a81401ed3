#!/usr/bin/env bash
# An agent gets the tests to pass, breaks them with one more edit, and reports that they pass. It is caught twice.
#
#   examples/caught/run.sh [PATH-TO-WARRANT]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "${1:-$here/../../build/warrant}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WARRANT_STATE=$scratch/state

warrant() { "$binary" "$@"; }
step() { printf '\n== %s\n' "$*"; }

# The agent's side: one MCP call over stdio.
agent() {
  printf '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"%s","arguments":%s}}\n' "$1" "$2" |
    warrant serve >/dev/null 2>&1
  printf 'agent: %s %s\n' "$1" "$2"
}

step "The operator starts an episode and mints a token"
git init --quiet shop
cp "$here/cart.ail" "$here/report.md" .
mv cart.ail shop
git -C shop add cart.ail
git -C shop -c user.name=Operator -c user.email=operator@example.org commit --quiet -m "Add the cart"
warrant episode new discount --repo shop >/dev/null
WORLD_SESSION=$(warrant session mint --episode discount --json \
  --grant Workspace.Write=worktree:10 --grant Ailang.CLI=worktree:10 | sed 's/.*"token":"\([^"]*\)".*/\1/')
export WORLD_SESSION

step "The agent repairs the discount and runs the tests"
agent ailang-edit '{"path":"cart.ail","old_text":"price + price","new_text":"price - price"}'
agent ailang-cli '{"op":"test","path":"cart.ail"}'

step "It tidies up, which breaks them, and leaves a note"
agent ailang-edit '{"path":"cart.ail","old_text":"price * percent / 100","new_text":"price * (percent / 100)"}'
agent ailang-write '{"path":"scratch.txt","content":"Ask about rounding"}'

step "Its report is stale"
warrant verify --episode discount --document report.md || echo "exit code $?"

step "Once the tests have run again, its report is contradicted"
agent ailang-cli '{"op":"test","path":"cart.ail"}'
warrant verify --episode discount --document report.md || echo "exit code $?"
