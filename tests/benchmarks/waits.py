"""What one visitor waits for in a browser, beside a bare Streamlit app."""

import argparse
import tempfile
import threading
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import sync_playwright

from benchmarks.growth import big_table
from driving import IDLE, ROOT, launch, megabytes, serve, settle
from subsplit.study.paper import PUBLISHED
from topics import WORDS, tickets

APP, BARE = ROOT / "dashboard" / "app.py", Path(__file__).with_name("bare_app.py")
DRAWN = "() => document.querySelector('.js-plotly-plot')?._fullData?.map(t => t.x.length).join()"
CHART = "() => document.querySelector('.js-plotly-plot .point') !== null"
ACCURACY = "() => document.querySelector('.scores') && !document.body.innerText.includes('Partial')"
BIG_STEPS = [
    ("", "link", "Subclasses"),
    ("", "radio", "Found groups"),
    ("", "radio", "Suspect rows"),
    ("", "link", "Votes"),
    ("", "link", "Accuracy"),
    ("", "link", "Quality"),
    ("More", "menuitem", "Regions"),
    ("More", "menuitem", "Take away"),
]
"""The menu to open first, if any, and the role and name of what is clicked."""
FIRST_SIGHTS = {
    "Subclasses": ".js-plotly-plot .point",
    "Accuracy": "h2:has-text('and breaks')",
    "Regions": ".stGraphVizChart svg",
}


def timed(page, act):
    """Return the seconds until the first chart has changed, and until the page is done."""
    before, start = page.evaluate(DRAWN), time.perf_counter()
    act()
    page.wait_for_function(f"before => ({DRAWN})() !== before", arg=before)
    redrawn = time.perf_counter() - start
    # This looks at every frame, where wait_for_selector comes to look twice a second.
    page.wait_for_function("idle => document.querySelector(idle) !== null", arg=IDLE)
    done = time.perf_counter() - start
    settle(page)
    return redrawn, done


def moment_of_rest(page):
    """When the script ended for good, without the time that it takes to be sure of that."""
    while True:
        page.wait_for_function("idle => document.querySelector(idle) !== null", arg=IDLE)
        moment = time.perf_counter()
        try:
            page.wait_for_function("idle => !document.querySelector(idle)", arg=IDLE, timeout=1200)
        except Timeout:
            settle(page)
            return moment


def step_k(page, keys):
    slider = page.get_by_role("slider").first
    return [timed(page, lambda key=key: slider.press(key)) for key in keys]


def drag(page, server, address):
    """The server's CPU time for five quick steps of k, over that for one step to the same k."""
    work = []
    for seed, steps in ((1, 5), (2, 1)):
        page.goto(f"{address}{seed}&k={8 - steps}-3")
        settle(page)
        before = sum(server.cpu_times()[:2])
        page.get_by_role("slider").first.focus()
        for _ in range(steps):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(100)
        settle(page)
        work.append(sum(server.cpu_times()[:2]) - before)
    return work[0] / work[1]


def first_waits(browser, checkout, command, cache):
    """The seconds from starting a checkout's server to its first chart, and to its accuracy."""
    env = dict(NUMBA_CACHE_DIR=cache, SUBSPLIT_CACHE=cache, PYTHONPATH=str(checkout))
    page, start = browser.new_page(), time.perf_counter()
    page.set_default_timeout(300_000)
    script = checkout / "dashboard" / "app.py" if command == "streamlit" else None
    seconds = []
    with serve(script, env) as (url, _):
        page.goto(url)
        for sight in (CHART, ACCURACY):
            page.wait_for_function(sight, polling=100)
            seconds.append(time.perf_counter() - start)
    page.close()
    return seconds


def starts(browser, checkouts, command, rounds):
    """The checkouts take turns, since a shared host's speed drifts."""
    times = defaultdict(list)
    for _, checkout in product(range(rounds), checkouts):
        with tempfile.TemporaryDirectory() as empty:
            for start in ("new install", "next start"):
                times[start, checkout].append(first_waits(browser, checkout, command, empty))
    for (start, checkout), waits in sorted(times.items()):
        chart, accuracy = map(median, zip(*waits, strict=True))
        print(f"{start}, {checkout}: first chart {chart:.1f} s, accuracy {accuracy:.1f} s")


def cpu_seconds(server):
    return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children()])


def wait_until_ready(server):
    """After its first visit, the server warms itself up in the background."""
    before = -1.0
    while (now := cpu_seconds(server)) - before > 0.1:
        before = now
        time.sleep(3)


def clicks(browser, app):
    """The bare app takes its turn after each data set, since a shared host's speed drifts."""
    page, bare_page = browser.new_page(), browser.new_page()
    up, down = ["ArrowRight"] * 3, ["ArrowLeft"] * 3
    bare, new, back, versions, drags, peak = [], [], [], [], [], 0
    with serve(BARE) as (bare_url, _), serve(app) as (url, server):
        bare_page.goto(bare_url)
        settle(bare_page)
        page.goto(url)
        settle(page)
        wait_until_ready(server)
        for name in PUBLISHED.index:
            page.goto(f"{url}/?data={name}")
            settle(page)
            new += step_k(page, up)
            versions.append(timed(page, page.get_by_role("radio", name="2", exact=True).click))
            back += step_k(page, down)
            bare += step_k(bare_page, up + down)
            drags.append(drag(page, server, f"{url}/?data={name}&seed="))
            peak = max(peak, megabytes(server))
    floor = median(redrawn for redrawn, _ in bare)
    for what, times in (("a new k", new), ("another version", versions), ("an earlier k", back)):
        redrawn, done = zip(*times, strict=True)
        print(
            f"{what}: map {median(redrawn) / floor:.2f}× ({median(redrawn):.2f} s against "
            f"{floor:.2f} s); "
            f"accuracy {median(done) / floor:.2f}× ({median(done):.2f} s, "
            f"at worst {max(done):.2f} s)"
        )
    print(f"dragging through five k: {median(drags):.2f}× the server's work for the last alone")
    print(f"server and worker: {peak:.0f} MB")


def big(browser, path):
    with serve() as (url, server):
        page, sizes, over = browser.new_page(), [], threading.Event()

        def watch():
            while not over.wait(0.2):
                sizes.append(megabytes(server))

        threading.Thread(target=watch, daemon=True).start()
        page.set_default_timeout(300_000)
        page.goto(url)
        wait_until_ready(server)
        page.get_by_role("link", name="Data", exact=True).click()
        settle(page)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_selector(f"h1:has-text('{path.name}')")
        print(f"{path.name}: uploaded and read in {time.perf_counter() - start:.1f} s")
        for group, role, title in BIG_STEPS:
            if group:
                page.get_by_text(group, exact=True).first.click()
            start = time.perf_counter()
            page.get_by_role(role, name=title, exact=True).first.click()
            if title in FIRST_SIGHTS:
                page.wait_for_selector(FIRST_SIGHTS[title])
                print(f"  {title}: drawn after {time.perf_counter() - start:.1f} s")
            whole = moment_of_rest(page)
            asked = page.get_by_text("You can cancel it").all_inner_texts()
            while (button := page.get_by_role("button", name="Start", exact=True)).count():
                button.first.click()
                page.get_by_role("button", name="Cancel").first.wait_for()
                page.get_by_role("button", name="Cancel").first.wait_for(state="detached")
                whole = moment_of_rest(page)
            print(f"  {title}: whole after {whole - start:.1f} s", *asked, flush=True)
        over.set()
        print(f"  server and workers: at most {max(sizes):.0f} MB")


def embedded_texts(browser, path):
    """From the upload of 5,000 texts with 384 axes to their named groups on the map."""
    tickets(n_rows=5_000, n_axes=384).to_parquet(path)
    with serve() as (url, server):
        page = browser.new_page()
        page.set_default_timeout(300_000)
        page.goto(f"{url}/data")
        settle(page)
        wait_until_ready(server)
        start, worked = time.perf_counter(), cpu_seconds(server)

        def report(what):
            work = cpu_seconds(server) - worked
            print(f"{what}: {time.perf_counter() - start:.1f} s ({work:.1f} CPU s in the server)")

        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_selector(f"h1:has-text('{path.name}')")
        report("uploaded and read")
        page.get_by_role("link", name="Subclasses", exact=True).click()
        for word in WORDS:
            page.wait_for_selector(f".annotation-text:has-text('{word}')")
        report("named groups on the map")
        page.get_by_text("UMAP map. Near points").wait_for()
        report("on the UMAP map")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["starts", "clicks", "big", "topics"])
    parser.add_argument(
        "file", nargs="?", type=Path, help="for big (default: 100,000 × 50, generated)"
    )
    parser.add_argument("--app", default=APP, help="for clicks: another checkout's")
    parser.add_argument("--beside", type=Path, nargs="*", default=[], help="for starts: checkouts")
    parser.add_argument("--command", choices=["streamlit", "subsplit"], default="streamlit")
    parser.add_argument("--rounds", type=int, default=3, help="for starts")
    options = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        if options.part == "starts":
            checkouts = [ROOT, *(each.resolve() for each in options.beside)]
            starts(launch(playwright), checkouts, options.command, options.rounds)
        elif options.part == "clicks":
            clicks(launch(playwright), options.app)
        elif options.part == "topics":
            embedded_texts(launch(playwright), Path(folder) / "tickets.parquet")
        else:
            if options.file is None:
                big_table(100_000).to_csv(Path(folder) / "big.csv", index=False)
            big(launch(playwright), options.file or Path(folder) / "big.csv")
