"""What taking the advice of `check_clustering` does, on real tables with known groups."""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.evidence import CLOUDS
from benchmarks.group_tables import FIRST, KEPT_ASIDE, MORE, build
from subsplit import check_clustering, find_subclasses
from subsplit.core.encoding import Space

FEWEST_ROWS = 25
HARM = 0.05
TUNING = {name: source for name, source in (FIRST | MORE).items() if "by species" not in name}


def tables(sources, fewest_groups):
    """Yield each table's features, standardised points and known groups, without small groups."""
    for source in sources.values():
        X, _, hidden = build(source)
        known = pd.Series(hidden).astype(str)
        large = (known.map(known.value_counts()) >= FEWEST_ROWS).to_numpy()
        if known[large].nunique() >= fewest_groups:
            yield X[large], scale(pd.get_dummies(X[large]).astype(float)), known[large].to_numpy()


def seconds(function, *args):
    start = time.process_time()
    return function(*args, random_state=0), time.process_time() - start


def advice(sources):
    """The adjusted Rand index with the known groups, and the check's time over the search's."""
    for X, points, known in tables(sources, 3):
        k = len(set(known))
        _, to_search = seconds(find_subclasses, X)
        clusterings = {"known groups": known}
        for name, n_clusters in (("k-means, as many", k), ("k-means, twice as many", 2 * k)):
            clusterings[name] = KMeans(n_clusters, n_init=3, random_state=0).fit_predict(points)
        for name, labels in clusterings.items():
            check, to_check = seconds(check_clustering, X, labels)
            before, after = (adjusted_rand_score(known, each) for each in (labels, check.advised))
            figures = dict(before=before, after=after, harm=before - after > HARM)
            yield dict(figures, kind=name, time=to_check / to_search)


def planted(sources):
    """One known group is cut in half, and two others are joined."""
    for X, points, known in tables(sources, 4):
        for seed in range(3):
            cut, *joined = np.random.default_rng(seed).permutation(sorted(set(known)))[:3]
            labels = np.where(np.isin(known, joined), "joined", known)
            along = PCA(1, random_state=0).fit_transform(points[known == cut])[:, 0]
            labels[known == cut] = np.where(along < np.median(along), "left", "right")
            check = check_clustering(X, labels, random_state=0)
            yield {
                "kind": "planted",
                "cut pair first": check.merges[:1] == [("left", "right")],
                "joined one split": "joined" in check.splits,
            }


def clouds():
    """k-means on single clouds, where any boundary and any advice is false."""
    for make in CLOUDS.values():
        for k, rng in enumerate(np.random.default_rng(1).spawn(8), start=2):
            X = make(rng)
            labels = KMeans(k, n_init=3, random_state=0).fit_predict(Space.learn(X, None).points)
            check = check_clustering(X, labels, random_state=0)
            yield {"grade": check.grade, "advice": bool(check.merges or check.splits)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["advice", "planted", "clouds"])
    part = parser.parse_args().part
    threadpool_limits(1)
    if part == "clouds":
        print(pd.DataFrame(clouds()).value_counts())
        raise SystemExit
    for title, sources in {"Tuning": TUNING, "Kept aside": KEPT_ASIDE}.items():
        by_kind = pd.DataFrame((advice if part == "advice" else planted)(sources)).groupby("kind")
        print(title, by_kind.mean().assign(trials=by_kind.size()).round(2), sep="\n")
        if part == "advice":
            print(f"The slowest check took {by_kind['time'].max().max():.1f} times the search.")
