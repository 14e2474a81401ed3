#!/usr/bin/env bash
# The proofs hold, and the table that model_test.cpp reads is what the model computes.
exec "$(dirname "$0")/../../proofs/check"
