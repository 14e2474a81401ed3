import json
import os
import re
import subprocess

import pytest
from warrant_check import Checker

PRODUCTS = "Product,Maker,Price (USD),Weight (kg)\nSummit Tent,Northpeak,310,2.1\nRidge Pack,Altura,145,1.2\n"
BINARY = os.environ["WARRANT_BINARY"]


@pytest.fixture(scope="session")
def products(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    os.environ.update(WARRANT_STATE=str(folder / "state"), XDG_CACHE_HOME=str(folder / "cache"))
    (folder / "products.csv").write_text(PRODUCTS)
    return folder / "products.csv"


@pytest.fixture(scope="session")
def checker(products):
    with Checker([products]) as shared:
        yield shared


class Daemon:
    def __init__(self, products, address="127.0.0.1:0"):
        command = [BINARY, "serve", "-k", products, "--http", address]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        matches = (re.search(r'listening on (http://[^\s"]+)', line) for line in self.process.stdout)
        self.url = next(filter(None, matches))[1]

    def mint(self, *grants):
        command = [BINARY, "session", "mint", "--json", *(f"--grant={grant}" for grant in grants)]
        return json.loads(subprocess.check_output(command))["token"]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def start_daemon(products):
    started = []
    yield lambda *address: started.append(Daemon(products, *address)) or started[-1]
    for daemon in started:
        daemon.stop()
