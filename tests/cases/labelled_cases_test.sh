#!/bin/bash
# The labelled claims agree, no misquote is sent, and most correct replies are.
exec python3 "$(dirname "$0")/score.py" "$1"
