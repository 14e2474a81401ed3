#!/bin/bash
# Every labelled claim agrees, no misquote is sent, and nine in ten correct replies are.
exec python3 "$(dirname "$0")/score.py" "$1"
