"""What sets a group of rows apart. No p-values: the groups were chosen to differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, f1_score, pairwise_distances_argmin
from sklearn.tree import DecisionTreeClassifier

from subsplit.core.encoding import Feature, Space, slices
from subsplit.core.sampling import stratified_rows
from subsplit.core.subclasses import means
from subsplit.groups.sentinels import evident_placeholders
from subsplit.groups.split import Split

RULE_ROWS = 5_000
LARGEST_EFFECT = 10
N_TYPICAL = 5
N_COMPARED = 40
SAME = 0.999
"""Among the `N_COMPARED` most telling features, two with this correlation say the same."""
MOST_DIGITS = 9
"""A larger mean is written with an exponent."""
SECOND_CONDITION = 0.02
"""The gain in F1 with which a longer rule earns its place."""
FOUND_AGAIN = 0.95
"""The F1 from which a subclass counts as the same without some columns. It is set by judgement."""


@dataclass(frozen=True)
class Profile:
    effects: pd.DataFrame
    """Each `feature`'s mean `here` and in the `rest`, and the `effect`, largest first.

    The means of a feature that is `dated` are days since 1970. Those of a category, or of a
    column of 0 and 1, are shares.
    """
    rule: str
    """Empty where no rule of two conditions picks the group out."""
    gist: str
    """The rule without its numbers, for a name: "high weight, low age"."""
    precision: float
    coverage: float
    typical: np.ndarray
    """The rows nearest the group's centre."""

    @property
    def distinct_effects(self) -> pd.DataFrame:
        """Without the features that only repeat an earlier one."""
        return self.effects[~self.effects["repeats"]].reset_index(drop=True)


@dataclass(frozen=True)
class Cut:
    feature: Feature
    threshold: float
    above: bool


def profile(space: Space, rows: np.ndarray, rest: np.ndarray) -> Profile:
    """Contrast two sets of rows, in all but an embedding's axes.

    An effect is the difference in pooled standard deviations.
    """
    encoded = space.encoded[:, ~space.is_axis] if space.embedding else space.encoded
    features = list(compress(space.encoder.features, ~space.is_axis))
    parts = slices(len(features), len(encoded)) if features else [np.s_[:]]
    effects = pd.concat(
        _effects(encoded[rows, at], encoded[rest, at], features[at]) for at in parts
    )
    effect = effects["effect"].round(9)
    order = np.lexsort((effect < 0, -effect.abs()))  # Of equals, what the rows have goes first.
    effects = effects.iloc[order].reset_index(drop=True)
    compared = np.r_[rows, rest][:: 1 + len(encoded) // RULE_ROWS]
    alike = pd.DataFrame(encoded[np.ix_(compared, order[:N_COMPARED])]).corr().abs() > SAME
    effects["repeats"] = effects.index.isin(np.tril(alike, -1).nonzero()[0])
    points = space.points[rows]
    points -= points.mean(axis=0)
    from_centre = np.square(points, out=points).sum(axis=1)
    typical = rows[np.argsort(from_centre)[:N_TYPICAL]]
    cuts, precision, coverage = _short_rule(encoded, features, rows, rest)
    rule = " and ".join(cut.feature.condition(cut.threshold, cut.above) for cut in cuts)
    return Profile(effects, rule, _gist(cuts), precision, coverage, typical)


def _effects(here: np.ndarray, there: np.ndarray, features: list[Feature]) -> pd.DataFrame:
    squares = here.var(axis=0) * len(here) + there.var(axis=0) * len(there)
    pooled = squares / (len(here) + len(there))
    difference = here.mean(axis=0) - there.mean(axis=0)
    highest = np.maximum(here.max(axis=0), there.max(axis=0))
    lowest = np.minimum(here.min(axis=0), there.min(axis=0))
    varies = highest > lowest
    spread = np.maximum(np.sqrt(pooled), np.abs(difference) / LARGEST_EFFECT)
    return pd.DataFrame(
        {
            "feature": [str(feature) for feature in features],
            "here": here.mean(axis=0),
            "rest": there.mean(axis=0),
            "is_share": np.isin(here, (0, 1)).all(axis=0) & np.isin(there, (0, 1)).all(axis=0),
            "dated": [feature.dated for feature in features],
            "effect": difference / np.where(varies & (spread > 0), spread, np.inf),
        }
    )


def in_words(effects: pd.DataFrame, digits: int = 4) -> pd.DataFrame:
    """Some of a profile's effects, as the table would write them."""
    lines = []
    for row in effects.itertuples():
        feature = Feature(row.feature, dated=row.dated if pd.notna(row.dated) else None)
        whole_digits = min(len(f"{max(abs(row.here), abs(row.rest)):.0f}"), MOST_DIGITS)
        means = [feature.word(mean, max(digits, whole_digits)) for mean in (row.here, row.rest)]
        if row.is_share:
            means = [f"{row.here:.0%}", f"{row.rest:.0%}"]
        lines.append([*means, f"{row.effect:+.1f}"])
    return pd.DataFrame(lines, effects["feature"], ["mean here", "in the rest", "difference"])


def subclass_profile(space: Space, split: Split, subclass: int) -> Profile:
    """Contrast a subclass with the rest of its class, or a whole class with all other rows."""
    rest = split.rest_of_class(subclass)
    if not len(rest):
        rest = np.flatnonzero(split.subclasses != subclass)
    rows = split.rows_of(subclass)
    return profile(space, rows, rest if len(rest) else rows)


def _short_rule(
    encoded: np.ndarray, features: list[Feature], rows: np.ndarray, rest: np.ndarray
) -> tuple[list[Cut], float, float]:
    """Take the node of a two-level tree with the best F1, and measure it on all the rows."""
    if not features:
        return [], 0.0, 0.0
    both = np.concatenate([rows, rest])
    inside = np.arange(len(both)) < len(rows)
    sample = stratified_rows(inside.astype(np.int64), RULE_ROWS, least=50)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    nodes = tree.fit(encoded[both[sample]], inside[sample]).tree_
    best: tuple[list[Cut], float, float] = ([], 0.0, 0.0)
    best_f1 = 0.0
    pending: list[tuple[int, list[Cut], np.ndarray]] = [(0, [], np.ones(len(both), dtype=bool))]
    for node, cuts, matches in pending:
        hits = (matches & inside).sum()
        f1 = 2 * hits / (matches.sum() + len(rows))
        if cuts and f1 > best_f1 + SECOND_CONDITION:
            precision = hits / matches.sum()
            coverage = hits / len(rows)
            best = cuts, precision, coverage
            best_f1 = f1
        if nodes.children_left[node] >= 0:
            at = nodes.feature[node]
            values = encoded[both, at]
            threshold = _roundest(nodes.threshold[node], values[matches])
            for child, above in ((nodes.children_left, False), (nodes.children_right, True)):
                side = (values > threshold) == above
                cut = Cut(features[at], threshold, above)
                pending.append((child[node], [*cuts, cut], matches & side))
    return best


def _roundest(threshold: float, values: np.ndarray) -> float:
    """Round a cut as far as it can be without moving a row across it.

    >>> _roundest(4.80208, np.array([4.61, 4.99416]))
    4.8
    """
    above = values > threshold
    for digits in range(1, 16):
        rounded = float(f"{threshold:.{digits}g}")
        if ((values > rounded) == above).all():
            return rounded
    return threshold


def _gist(cuts: Sequence[Cut]) -> str:
    words: dict[Feature, str] = {}
    for cut in cuts:
        feature = cut.feature
        low, high = ("early", "late") if feature.dated else ("low", "high")
        word = f"{high if cut.above else low} {feature}"
        if feature.category is not None:
            word = feature.condition(cut.threshold, cut.above)
        elif words.get(feature, word) != word:
            word = f"middle {feature}"
        words[feature] = word
    return ", ".join(words.values())


def unmeasured_cells(X: pd.DataFrame) -> dict[str, tuple[str, np.ndarray]]:
    """For each column with gaps or sentinels: what stands for "not measured", and in which rows."""
    found = {}
    for name, column in X.items():
        absent = column.isna().to_numpy()
        words = "missing"
        if pd.api.types.is_numeric_dtype(column):
            for value in evident_placeholders(column.dropna().to_numpy(dtype=float)):
                absent = absent | (column == value).to_numpy(dtype=bool, na_value=False)
                words = f"exactly {value:g}, which looks like a placeholder,"
        if absent.any():
            found[name] = words, absent
    return found


def flag_gaps(
    gaps: dict[str, tuple[str, np.ndarray]], space: Space, split: Split
) -> dict[int, str]:
    """Warn of each subclass that rests on gaps which the rest of its class mostly lacks."""
    flags = {}
    for subclass in split.clusters.tolist() if gaps else ():
        name = split.names[subclass]
        inside = split.rows_of(subclass)
        rest = split.rest_of_class(subclass)
        if not len(rest):
            continue
        here = pd.Series({column: absent[inside].mean() for column, (_, absent) in gaps.items()})
        there = pd.Series({column: absent[rest].mean() for column, (_, absent) in gaps.items()})
        excess = (here - there)[(here >= 0.75) & (here - there > 0.4)]
        if len(excess) and not _stands_without(list(excess.index), space, split, subclass):
            column = excess.idxmax()
            flags[subclass] = (
                f"“{name}” may only reflect gaps in the data: “{column}” is {gaps[column][0]} in "
                f"{here[column]:.0%} of its rows, against {there[column]:.0%} of the rest of its "
                "class."
            )
    return flags


def _stands_without(columns: list[str], space: Space, split: Split, subclass: int) -> bool:
    """Whether the same rows are nearest to a subclass's centre when some columns are left out."""
    others = ~space.encoder.made_from(columns)[space.is_clustered]
    if not others.any():
        return False
    rows = space.rows_of(split.parents[subclass])
    points = space.points[np.ix_(rows, others)]
    siblings, labels = np.unique(split.subclasses[rows], return_inverse=True)
    nearest = siblings[pairwise_distances_argmin(points, means(points, labels))]
    return f1_score(split.subclasses[rows] == subclass, nearest == subclass) >= FOUND_AGAIN


def matches(codes: np.ndarray, one: np.ndarray, other: np.ndarray) -> dict[int, float]:
    """Two clusterings' adjusted Rand index in each class. Rows of class -1 are left out.

    Over all rows the classes alone would earn a high index. A class that `other` leaves whole has
    none.
    """
    indexes = {}
    for code in np.unique(codes[codes >= 0]).tolist():
        inside = codes == code
        if len(np.unique(other[inside])) > 1:
            indexes[code] = float(adjusted_rand_score(other[inside], one[inside]))
    return indexes


def accuracy_by_group(
    names: Sequence[str], labels: np.ndarray, right: dict[str, np.ndarray]
) -> pd.DataFrame:
    """Each model's held-out accuracy within each group, the first model's worst group first."""
    rows = np.bincount(labels, minlength=len(names))
    table = pd.DataFrame({"rows": rows}, index=list(names))
    for model, hits in right.items():
        table[model] = np.bincount(labels, hits.mean(axis=0), len(names)) / np.maximum(rows, 1)
    return table[rows > 0].sort_values(next(iter(right)), kind="stable")
