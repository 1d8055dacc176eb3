"""How well find_subclasses and the usual recipes recover known groups, and leave clouds whole."""

import argparse
import time
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from benchmarks.evidence import CLOUDS
from benchmarks.group_tables import FIRST, KEPT_ASIDE, MORE, build
from subsplit import find_subclasses, load_sample
from subsplit.core.encoding import Space
from subsplit.tables.samples import catalogue
from subsplit.tables.shapes import make_shape


def k_means(points):
    ks = range(2, min(11, len(np.unique(points, axis=0))))
    splits = [KMeans(k, n_init=3, random_state=0).fit_predict(points) for k in ks]
    return max(splits, key=lambda labels: silhouette_score(points, labels))


def hdbscan(points):
    """Its noise counts as one more group."""
    return HDBSCAN(max(5, len(points) // 20), min_samples=5, copy=True).fit_predict(points)


def mixture(points):
    reduced = PCA(min(20, *points.shape), random_state=0).fit_transform(points)
    fits = [
        GaussianMixture(k, covariance_type=kind, reg_covar=1e-3, random_state=0).fit(reduced)
        for kind in ("tied", "diag")
        for k in range(1, 11)
    ]
    return min(fits, key=lambda fit: fit.bic(reduced)).predict(reduced)


PEERS = {"k-means, silhouette": k_means, "HDBSCAN": hdbscan, "mixture, BIC": mixture}


def find(X, y):
    return find_subclasses(X, y, random_state=0)


def score(source):
    """Means over a table's classes that hold two or more known groups."""
    X, y, hidden = build(source)
    found, lines = find(X, y), []
    points = Space.learn(X, np.arange(len(X)) % 2).points
    for name in np.unique(y):
        rows = np.flatnonzero(y == name)
        if len(set(hidden[rows])) > 1:
            splits = {peer: split(points[rows]) for peer, split in PEERS.items()}
            splits["found"] = found.labels[rows]
            splits["best guess"] = found.best_guess[rows]
            line = {key: adjusted_rand_score(hidden[rows], each) for key, each in splits.items()}
            lines.append(line | {"no sign": found.grades[name] == "none"})
    return pd.DataFrame(lines).mean()


def real():
    for title, sources in {"First": FIRST, "More": MORE, "Kept aside": KEPT_ASIDE}.items():
        table = pd.DataFrame({name: score(source) for name, source in sources.items()}).T
        table.loc["mean"] = table.mean()
        print(title, table.round(2).to_string(), sep="\n", end="\n\n", flush=True)


def arc(shape, rng):
    data = make_shape(shape, 400, rng.uniform(0.1, 0.5), int(rng.integers(2**31)))
    return data.X[data.y == "A"]


def clouds():
    bent = {shape: lambda rng, shape=shape: arc(shape, rng) for shape in ("moons", "rings")}
    for kind, make in (CLOUDS | bent).items():
        tables = [make(rng) for rng in np.random.default_rng(1).spawn(20)]
        grades = [find(X, ["cloud"] * len(X)).grades["cloud"] for X in tables]
        print(kind, {grade: grades.count(grade) for grade in sorted(set(grades))}, flush=True)


def seeds():
    """How many of ten seeds give each class of each sample its commonest k and grade."""
    for name in catalogue():
        data = load_sample(name)
        runs = [find_subclasses(data.X, data.y, random_state=seed) for seed in range(10)]
        for each in data.classes:
            answers = Counter((found.k[each], found.grades[each]) for found in runs)
            print(name, each, answers.most_common(), flush=True)


def speed():
    rng = np.random.default_rng(0)
    sizes = [(2_000, 20, 2), (100_000, 50, 2), (100_000, 50, 100), (100, 20_000, 2)]
    find(rng.normal(size=(50, 2)), ["warm"] * 50)
    for rows, width, n_classes in sizes:
        groups = rng.integers(3 * n_classes, size=rows)
        X = 1.5 * rng.normal(size=(3 * n_classes, width))[groups] + rng.normal(size=(rows, width))
        start = time.process_time()
        find_subclasses(X, groups // 3, random_state=0)
        print(f"{rows:,} × {width:,}, {n_classes} classes: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    parts = {"real": real, "clouds": clouds, "seeds": seeds, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    with threadpool_limits(1):
        parts[parser.parse_args().part]()
