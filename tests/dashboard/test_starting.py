"""A server's first moments, in a process that has loaded nothing yet."""

import subprocess
import sys
from pathlib import Path

ARRIVALS = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import starting
from work import worker

starts = []
def start_compiling():
    starts.append(threading.Thread(target=time.sleep, args=[0]))
    starts[-1].start()
    return starts[-1]
worker.start_compiling = start_compiling

def arrive(delay):
    time.sleep(delay)
    starting.begin()
    return hasattr(sys.modules.get("subsplit.public"), "explore")

with ThreadPoolExecutor(12) as pool:
    print(all(pool.map(arrive, [at / 10 for at in range(12)])), len(starts), flush=True)
__import__("os")._exit(0)
"""


def test_visitors_who_arrive_while_the_libraries_load_wait_for_them():
    dashboard = Path(__file__).parents[2] / "dashboard"
    said = subprocess.check_output([sys.executable, "-c", ARRIVALS], cwd=dashboard, text=True)
    assert said.split() == ["True", "1"]
