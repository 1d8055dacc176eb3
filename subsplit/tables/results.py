"""Columns that hold an earlier analysis's results: clusterings and maps. They are no features."""

import re

import numpy as np
import pandas as pd

from subsplit.core.limits import LIMITS
from subsplit.tables.clusters import NOISE, read_clusters
from subsplit.tables.patterns import words
from subsplit.tables.survey import survey

TOOLS = (
    r"(?:sub|meta)?clust(?:er(?:ing)?)?|segment|topic|leiden|louvain|k ?(?:means|medoids|modes)"
    r"|h?dbscan|gmm|agglomerative|[hm]clust|mean ?shift|phenograph|flowsom|w?snn res"
)
SHORT_TOOLS = r"km|hdb|db|hc|gm|pam|som|agg|agglo|hierarchical|ward|spectral|optics|birch"
"""These also mean other things, so they need a word such as “labels”."""
CLUSTERING = re.compile(
    rf"(?:.* )?(?:{TOOLS})(?:s|id|labels?)?\d*(?! (?:size|count|length|width)$)(?: .*)?"
    rf"|(?:{SHORT_TOOLS}) ?(?:labels?|k ?\d+)[ \d]*|labels? (?:{SHORT_TOOLS})[ \d]*"
    r"|(?:km|hdb) ?\d+"
)
MAP = re.compile(r"\b(?:umap|t ?sne)(?:\d|\b)")
MOST_MAP_AXES = 3
"""With more, they are a reduction that was made to cluster on."""
CLOSELY = 0.6
"""What two clusterings score if one halves each of the other's two clusters."""
FOLLOWS = (
    "Does {} come from the clusters? It follows them closely. If so, set it aside, or it will "
    "make them look real."
)


def _spaced(name: object) -> str:
    return " ".join(words(str(name)))


def clustering_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that are named like a clustering, and whose values repeat like one."""
    counts = _codes(frame[[name for name in frame if CLUSTERING.fullmatch(_spaced(name))]])
    return list(counts.index[~counts["fractional"]])


def _codes(frame: pd.DataFrame) -> pd.DataFrame:
    counts = survey(frame)
    most = (counts["filled"] / 2).clip(upper=LIMITS["classes"] + 1)
    return counts[counts["distinct"].between(2, most)]


def followers(frame: pd.DataFrame, clustering: pd.Series) -> dict[str, float]:
    """The columns of codes that follow some clusters closely, the closest first.

    Each has Goodman and Kruskal's symmetric lambda, which is 1 if it only renames the clusters.
    """
    names, clusters = read_clusters(clustering)
    counts = _codes(frame)
    is_mostly_filled = counts["filled"] > (clusters != NOISE).sum() / 2
    found = {}
    for name in counts.index[is_mostly_filled & (counts["distinct"] >= min(3, len(names)))]:
        codes = pd.factorize(frame[name])[0]
        rows = (clusters != NOISE) & (codes >= 0)
        both = np.zeros((len(names), codes.max() + 1))
        np.add.at(both, (clusters[rows], codes[rows]), 1)
        blind = both.sum(axis=0).max() + both.sum(axis=1).max()
        informed = both.max(axis=0).sum() + both.max(axis=1).sum()
        found[name] = (informed - blind) / max(2 * rows.sum() - blind, 1)
    closest = sorted(found, key=found.__getitem__, reverse=True)
    return {name: found[name] for name in closest if found[name] >= CLOSELY}


def other_clusterings(frame: pd.DataFrame, clustering: str | None) -> list[str]:
    """The columns that are named like a clustering, or that rename the checked one."""
    close = {} if clustering is None else followers(frame, frame[clustering])
    renamings = [name for name in close if close[name] == 1]
    return list(dict.fromkeys(clustering_columns(frame) + renamings))


def is_called_map(name: object) -> bool:
    return bool(MAP.search(_spaced(name)))


def guess_maps(frame: pd.DataFrame) -> list[list[str]]:
    """The axes of each UMAP or t-SNE: columns of fractions, whose names differ only by the axis.

    >>> guess_maps(pd.DataFrame([[0.5] * 3], columns=["tSNE_1", "tSNE_2", "umap score"]))
    [['tSNE_1', 'tSNE_2']]
    """
    counts = survey(frame[list(filter(is_called_map, frame))])
    maps: dict[str, list[str]] = {}
    for name in sorted(counts.index[counts["fractional"]], key=_spaced):
        maps.setdefault(re.sub(r"\d|\b[xyz]\b", "", _spaced(name)), []).append(name)
    found = [axes for axes in maps.values() if 2 <= len(axes) <= MOST_MAP_AXES]
    return sorted(found, key=lambda axes: "umap" not in _spaced(axes[0]))
