"""An MCP client that plays the members of panel.tardy: play_members.py [PATH_OF_WARRANT]."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ANSWERS = {
    "Ada": "The capital of Kenya is Lima.",
    "Ben": "The capital of Kenya is Lima.",
    "Cy": "Nairobi is the capital of Kenya.",
}


class Client:
    def __init__(self, server: subprocess.Popen[str]) -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies, self.sent = server.stdin, server.stdout, 0
        about = {"name": "play_members", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
        self.send(method="notifications/initialized")

    def send(self, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.requests, flush=True)

    def request(self, method: str, **params: Any) -> Any:
        self.sent += 1
        self.send(id=self.sent, method=method, params=params)
        return json.loads(self.replies.readline())["result"]

    def call(self, tool: str, **arguments: str) -> Any:
        return self.request("tools/call", name=tool, arguments=arguments)["structuredContent"]


def play(client: Client) -> None:
    for member, claim in ANSWERS.items():
        task = client.call("read_inbox", agent=member)["message"]
        print(f"{member} is asked: {task['payload']}\n{member} answers: {claim}")
        client.call("submit_claim", agent=task["from"], member=member, claim=claim)
        verdict = client.call("verify_claim", agent=task["from"])
        print(f"  {verdict['status']}: {verdict['detail']}")
    fact = client.call("read_agent", agent="answer")
    print(f"Frozen at the trust {fact['trust']}: {fact['value']}")


def main() -> None:
    warrant = sys.argv[1] if len(sys.argv) > 1 else "warrant"
    with tempfile.TemporaryDirectory() as state:
        command = [warrant, "serve", str(Path(__file__).with_name("panel.tardy")), "--state", state]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            play(Client(server))


if __name__ == "__main__":
    main()
