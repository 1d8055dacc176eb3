import json
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlparse

import numpy as np
import pandas as pd
import pytest
import ucimlrepo.fetch
from hypothesis import settings
from threadpoolctl import threadpool_limits

import subsplit.public  # noqa: F401  (loads the libraries whose threads are limited below)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
threadpool_limits(1)
CACHE = tempfile.TemporaryDirectory()
os.environ["SUBSPLIT_CACHE"] = CACHE.name  # Also for the servers and commands that tests start.


@pytest.fixture
def mixed():
    """A table with a number, gaps, a category and a flag, and text labels that follow from them."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "size": rng.normal(size=120),
            "colour": rng.choice(["red", "green", "blue"], 120),
            "flag": rng.random(120) > 0.5,
        }
    )
    y = pd.Series(np.where((X["colour"] == "red") | (X["size"] > 1), "yes", "no"), name="kind")
    X.loc[::15, "size"], X.loc[3::20, "colour"] = np.nan, None
    return X, y


class FakeUCI(BaseHTTPRequestHandler):
    """Answers as ucimlrepo 0.0.7's source expects. Each number is one kind of answer."""

    TABLE = "key,a,b,kind,other\n" + "".join(
        f"{n},{n / 7:.3f},{n % 5}.5,{'xy'[n % 2]},{'pqr'[n % 3]}\n" for n in range(30)
    )

    def do_GET(self):
        self.server.requests.append(self.path)
        url = urlparse(self.path)
        if url.path == "/data.csv":
            return self.answer(self.TABLE)
        if url.path != "/api":
            return self.send_error(404)
        query = dict(parse_qsl(url.query))
        number = 1 if query.get("name", "").lower() == "toy" else int(query.get("id", 404))
        if number == 6:
            time.sleep(3)
        if number == 7:
            return self.answer("<html>down for maintenance</html>")
        if number == 404:
            return self.answer(json.dumps({"status": 404, "message": "Dataset not found"}))
        home = f"http://127.0.0.1:{self.server.server_port}"
        roles = dict(key="ID", a="Feature", b="Feature", kind="Target", other="Other")
        roles |= {2: dict(other="Target"), 3: dict(kind="Feature")}.get(number, {})
        data = dict(uci_id=number, name="Toy" if number == 1 else f"Set {number}")
        data |= dict(additional_info=None, intro_paper=None)
        data["data_url"] = {4: None, 5: f"{home}/gone.csv"}.get(number, f"{home}/data.csv")
        data["variables"] = [dict(name=name, role=role) for name, role in roles.items()]
        if number == 8:
            data["variables"][0] |= dict(role="Feature", type="Categorical")
        return self.answer(json.dumps({"status": 200, "data": data}))

    def answer(self, text):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def uci(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), FakeUCI)
    server.requests, server.daemon_threads = [], False
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(
        ucimlrepo.fetch, "API_BASE_URL", f"http://127.0.0.1:{server.server_port}/api"
    )
    monkeypatch.setenv("SUBSPLIT_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()
    time.sleep(0.2)  # A download that was walked away from must finish in this test's cache.
