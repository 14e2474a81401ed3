"""Checks a claim with a running daemon: check_claim.py URL CLAIM, with a token in WORLD_SESSION."""

import json
import os
import sys
from urllib.request import Request, urlopen

headers = {"Authorization": f"Bearer {os.environ['WORLD_SESSION']}"}
body = json.dumps({"claim": sys.argv[2]}).encode()
with urlopen(Request(f"{sys.argv[1]}/v1/tools/check_claim", body, headers), timeout=30) as reply:
    verdict = json.load(reply)
print(f"{verdict['status']}: {verdict.get('detail') or verdict.get('refused', '')}")
sys.exit(verdict["status"] != "verified")
