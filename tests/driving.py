"""A dashboard on loopback and a browser to drive it, for browser tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
FAILURES = '[data-testid="stException"], [data-testid="stAlertContentError"]'


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(port, server):
    for _ in range(3000):
        with suppress(OSError), socket.create_connection(("localhost", port)):
            return
        assert server.poll() is None, "The server did not start."
        time.sleep(0.02)


@contextmanager
def serve(script=ROOT / "dashboard" / "app.py", env=None, options=(), log=None):
    """Yield the address and the process of a running server. No script means `subsplit`."""
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    command += [
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    if script is None:
        command = [sys.executable, "-P", "-m", "subsplit", f"--port={port}", "--no-browser"]
        command += ["--host=127.0.0.1"]
    server = psutil.Popen(
        [*command, *options], env=os.environ | (env or {}), stdout=subprocess.DEVNULL, stderr=log
    )
    try:
        wait_for(port, server)
        yield f"http://127.0.0.1:{port}", server
    finally:
        with suppress(psutil.NoSuchProcess):  # A worker would go on writing its cache for a moment.
            for worker in server.children():
                worker.kill()
        with suppress(psutil.NoSuchProcess):
            server.kill()
        server.wait()


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def settle(page):
    """Wait until the script has ended, and stayed so, without an error."""
    page.wait_for_selector('[data-testid="stElementContainer"]', state="attached")
    calm = 0
    while calm < 4:
        page.wait_for_timeout(120)
        calm = calm + 1 if page.locator(IDLE).count() else 0
        page.wait_for_selector(IDLE)
    assert not failures(page), failures(page)


def failures(page):
    """What a page shows of exceptions, and of the errors that stand in for them."""
    return page.locator(FAILURES).all_inner_texts()


def megabytes(server):
    """The resident memory of a server and its workers."""
    total = 0
    for process in [server, *server.children(recursive=True)]:
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total / 2**20


def umap_workers(server):
    return [child for child in server.children() if "--process-name" in child.cmdline()]
