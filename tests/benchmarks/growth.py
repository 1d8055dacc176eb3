"""How time and peak memory grow at ten times the rows, from 10,000 to 100,000 × 50.

Then the peak of a process that opens and describes each of the largest tables.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc

import numpy as np
import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

from subsplit import SubclassClassifier, SubspaceTreeClassifier, explore, read_table
from subsplit.study import layouts


def big_table(n_rows):
    """Two classes of three overlapping lumps each, in 50 dimensions."""
    rng = np.random.default_rng(0)
    centres, lump = rng.normal(0, 0.5, (6, 50)), rng.integers(6, size=n_rows)
    X = pd.DataFrame((centres[lump] + rng.normal(size=(n_rows, 50))).round(3)).add_prefix("f")
    return X.assign(label=np.array(["a", "b"])[lump % 2])


def largest_file(n_rows, n_columns):
    """A wide CSV file of counts, or a Parquet file of vectors round four centres."""
    rng = np.random.default_rng(0)
    label = np.resize(["a", "b"], n_rows)
    if n_columns > n_rows:
        counts = pd.DataFrame(rng.integers(10, size=(n_rows, n_columns), dtype="int8"))
        return counts.add_prefix("g").assign(label=label).to_csv(index=False).encode()
    vectors = rng.standard_normal((n_rows, n_columns), dtype="float32")
    vectors += 3 * rng.standard_normal((4, n_columns), dtype="float32")[np.arange(n_rows) // 2 % 4]
    return pd.DataFrame({"vector": list(vectors), "label": label}).to_parquet()


def describe(path):
    start = time.perf_counter()
    explore(read_table(path)).describe()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{time.perf_counter() - start:.0f} s, peak {peak:,} MB")


def largest():
    for shape in ((10_000, 3072), (12_000, 3072), (990, 49_000)):
        with tempfile.NamedTemporaryFile() as file:
            file.write(largest_file(*shape))
            file.flush()
            print("{:,} × {:,}:".format(*shape), end=" ", flush=True)
            subprocess.run(
                [sys.executable, "-m", __spec__.name, "--describe", file.name], check=True
            )


def work_for(step, n_rows):
    table = big_table(n_rows)
    X, y, model = table.iloc[:, :-1], table["label"], SubclassClassifier(random_state=0)
    if step == "read":
        content = table.to_csv(index=False).encode()
        return lambda: read_table(content)
    study = explore(read_table(table))
    if step == "map":
        return lambda: (study.split(), layouts.drawn_rows(study))
    if step == "found":
        return study.found
    if step == "suspects":
        return lambda: study.suspects
    estimator = model.set_params(n_versions=1) if step == "fit" else SubspaceTreeClassifier()
    return lambda: estimator.fit(X, y)


def measure(step, n_rows):
    """Print the seconds, and the most megabytes beyond those at the start: resident, and allocated.

    A small run partly fits into memory that is resident already, so that figure grows too fast.
    The other misses what Arrow allocates.
    """
    threadpool_limits(1)
    work_for(step, 300)()
    work, me, done = work_for(step, n_rows), psutil.Process(), threading.Event()
    sizes = [me.memory_info().rss]

    def watch():
        while not done.wait(0.005):
            sizes.append(me.memory_info().rss)

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    work()
    done.set()
    seconds, work = time.perf_counter() - start, work_for(step, n_rows)
    tracemalloc.start()
    work()
    print(seconds, (max(sizes) - sizes[0]) / 2**20, tracemalloc.get_traced_memory()[1] / 2**20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("one", nargs="*", help="STEP ROWS: one measurement, in this process")
    parser.add_argument("--describe", metavar="FILE", help="measure one file, in this process")
    parser.add_argument("--largest", action="store_true", help="measure only the largest tables")
    options = parser.parse_args()
    if options.one:
        sys.exit(measure(options.one[0], int(options.one[1])))
    if options.describe:
        sys.exit(describe(options.describe))
    largest()
    if options.largest:
        sys.exit()
    print(f"n log n would be {10 * np.log(100_000) / np.log(10_000):.1f}×")
    env = os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"}  # Or glibc hides reuse of freed memory.
    for step in ("read", "map", "found", "suspects", "fit", "regions"):
        commands = [[sys.executable, "-m", __spec__.name, step, n] for n in ("10000", "100000")]
        small, large = (
            np.array(subprocess.check_output(c, env=env).split(), float) for c in commands
        )
        times, resident, allocated = large / np.maximum(small, 1e-3)
        print(
            f"{step}: time {times:.1f}× ({large[0]:.1f} s), resident {resident:.1f}× "
            f"({large[1]:.0f} MB), allocated {allocated:.1f}× ({large[2]:.0f} MB)",
            flush=True,
        )
