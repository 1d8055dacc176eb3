"""A class of thirty on one server on loopback.

Each visitor changes a setting or the page every 2 to 6 seconds. Every fifth uploads a table whose
classes carry its number, and every message to every visitor is searched for the others' numbers.
A latecomer uploads a table, UMAP's worker is killed while they wait, and their map must still come.
"""

import argparse
import asyncio
import random
import tempfile
import time
from dataclasses import dataclass, field

import numpy as np

from benchmarks.client import arrive
from benchmarks.growth import big_table
from driving import megabytes, serve, umap_workers
from subsplit.core.learners import LEARNERS

SAMPLES = ["Sonar", "Haberman", "Ionosphere", "Pima", "WDBC", "Wine"]
CHOICES = {
    "Data set": SAMPLES,
    "Vote": ["Unweighted", "Weighted", "Soft"],
    "Learner": [LEARNERS[key].title for key in ("tree", "boosted")],
}
LATECOMER, HUGE = 1000, 1001
COMPILING = 300
"""With nothing compiled, the map may come so many seconds after the lesson."""


@dataclass
class Lesson:
    url: str
    end: float
    query: str
    waits: list[tuple[float, float]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    n_polls: int = 0


def own_table(number):
    table = big_table(300 + number).iloc[:, -13:]
    table["label"] += f"secret{number}x"
    return table.to_csv(index=False)


def change_something(visitor, rng, own):
    what = rng.choice(["k", "k", "k", "page", "page", *CHOICES])
    if what == "page":
        visitor.page = rng.choice(["", "votes", "accuracy", "quality"])
        return []
    if what == "Learner" and what not in visitor.widgets:
        return [visitor.unfold_method()]
    if what in visitor.widgets and not (own and what == "Data set"):
        return [visitor.widget(what, string_value=rng.choice(CHOICES[what]))]
    slider = rng.choice([label for label in visitor.widgets if "Subclasses in" in label])
    return [visitor.widget(slider, double_array_value={"data": [rng.randint(1, 6)]})]


async def attend(number, lesson):
    rng, own = random.Random(number), number % 5 == 0
    await asyncio.sleep(rng.uniform(0, 10))
    async with arrive(number, lesson.url, lesson.problems) as visitor:
        visitor.query = lesson.query
        if own:
            await visitor.upload(own_table(number))
        lesson.waits.append(await visitor.run())
        while time.monotonic() < lesson.end:
            await visitor.rest(rng.uniform(2, 6))
            lesson.waits.append(await visitor.run(*change_something(visitor, rng, own)))
        lesson.n_polls += visitor.n_polls


async def come_late(lesson, server, overtime):
    await asyncio.sleep(15)
    async with arrive(LATECOMER, lesson.url, lesson.problems) as visitor:
        await visitor.upload(own_table(LATECOMER))
        page = asyncio.create_task(visitor.run())
        while not umap_workers(server) and time.monotonic() < lesson.end:
            await asyncio.sleep(0.05)
        [worker] = umap_workers(server)
        worker.kill()
        killed_at = time.monotonic()
        await page
        while visitor.umap_at is None and time.monotonic() < lesson.end + overtime:
            await visitor.rest(1.1)
        assert visitor.umap_at, "No map came after UMAP's worker was killed."
        print(f"a map came {visitor.umap_at - killed_at:.0f} s after UMAP's worker was killed")


async def hog(lesson, content):
    """Cross-validate all of 100,000 rows, which takes about as long as the lesson, or longer."""
    async with arrive(HUGE, lesson.url, lesson.problems) as visitor:
        await visitor.upload(content)
        await visitor.run()
        await visitor.run(visitor.unfold_method())
        await visitor.run(visitor.widget("Cross-validate all rows", bool_value=True))
        await visitor.run(visitor.widget("Start", trigger_value=True))
        assert "Cancel" in visitor.widgets, "The long run did not start."
        await visitor.rest(lesson.end - time.monotonic())
        assert "Start" not in visitor.widgets, "The long run was lost."


async def teach(url, server, options):
    content = big_table(100_000).to_csv(index=False) if options.huge else None
    lesson, sizes = Lesson(url, time.monotonic() + options.seconds, options.query), []

    async def watch():
        while time.monotonic() < lesson.end:
            await asyncio.sleep(1)
            sizes.append(megabytes(server))

    crowd = [attend(number, lesson) for number in range(options.visitors)]
    if content:
        crowd.append(hog(lesson, content))
    latecomer = come_late(lesson, server, COMPILING if options.cold else 0)
    await asyncio.gather(watch(), latecomer, *crowd)
    print(f"{len(lesson.waits)} waits, {lesson.n_polls} polls")
    for name, waits in zip(("first chart", "whole page"), np.transpose(lesson.waits), strict=True):
        middle, slow, most = np.percentile(waits, [50, 95, 100])
        print(f"{name}: median {middle:.2f} s, 95th percentile {slow:.2f} s, most {most:.1f} s")
    fifths = [round(part.max()) for part in np.array_split(sizes, 5)]
    print("MB, server and workers, by fifths:", fifths)
    print(f"{len(lesson.problems)} errors or leaks", *lesson.problems[:3], sep="\n")
    return not lesson.problems


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--query", default="", help="the link to arrive by, as in data=sonar")
    parser.add_argument("--workqueue", action="store_true", help="force numba's workqueue layer")
    parser.add_argument("--huge", action="store_true", help="add a visitor with a huge job")
    parser.add_argument("--cold", action="store_true", help="start with nothing compiled or saved")
    parser.add_argument("--unrehearsed", action="store_true", help="start with no saved results")
    options = parser.parse_args()
    env = {"NUMBA_THREADING_LAYER": "workqueue"} if options.workqueue else {}
    flags = ["--server.enableXsrfProtection=false"]  # This client keeps no cookies.
    with tempfile.TemporaryFile("w+") as log, tempfile.TemporaryDirectory() as empty:
        if options.cold:
            env["NUMBA_CACHE_DIR"] = empty
        if options.cold or options.unrehearsed:
            env["SUBSPLIT_CACHE"] = empty
        with serve(env=env, options=flags, log=log) as (url, server):
            flawless = asyncio.run(teach(url, server, options))
            alive = server.poll() is None
        log.seek(0)
        logged = log.read()
    print(f"server alive: {alive}; tracebacks logged: {logged.count('Traceback')}")
    if not flawless or not alive or "Traceback" in logged:
        raise SystemExit(logged[-2000:])
