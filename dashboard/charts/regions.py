"""A subspace tree fitted on all rows: its regions, its cuts and their coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from charts.trees import Branch
from subsplit import Study
from subsplit.core.baselines import Entry, plain_entry
from subsplit.core.classifier import without_subclasses
from subsplit.plots import style
from subsplit.plots.chart import Chart, bars_across
from subsplit.plots.evidence import histogram_bars
from subsplit.plots.groups import plain_groups
from subsplit.plots.palette import hue
from subsplit.plots.style import ACCENT, GREY, safe, titled_axis
from subsplit.study.tasks import task
from subsplit.subspace.cuts import Cut, histogram
from subsplit.subspace.tree import Node, SubspaceTreeClassifier
from subsplit.tables.dataset import Dataset

MOST_IN_LEGEND = 6
MOST_COEFFICIENTS = 8
CUT_HEIGHT = 230
COEFFICIENTS_MARGIN = 90


@dataclass(frozen=True)
class CutView:
    among: str
    feature: str
    cut: Cut
    edges: np.ndarray
    counts: np.ndarray
    """Classes × bins, of the rows that reach the cut."""


@dataclass(frozen=True)
class Regions:
    diagram: Branch
    cuts: list[CutView]
    labels: np.ndarray
    """Each row's region."""
    names: list[str]
    coefficients: list[pd.DataFrame | None]
    """For a region's linear model: standardised features × the classes' positions."""

    def rules(self) -> pd.DataFrame:
        """Each region's conditions and rows, by its name."""
        return self.diagram.rules().set_index("then").rename_axis(None)[["if", "rows"]]


def describe_regions(model: SubspaceTreeClassifier, data: Dataset) -> Regions:
    tree = clone(model).fit(data.X, data.y)
    encoded = tree.encoder_.encode(data.X)
    features = tree.encoder_.features
    codes = pd.Index(tree.classes_).get_indexer(data.y)
    leaves: list[Node] = []
    cuts = []
    labels = np.empty(len(encoded), dtype=np.int64)
    for node, rows in tree.tree_.walk(encoded, np.arange(len(encoded))):
        if node.cut is None:
            labels[rows] = len(leaves)
            leaves.append(node)
            continue
        values = encoded[rows, node.cut.feature]
        _, edges = histogram(np.sort(values))
        by_class = [values[codes[rows] == code] for code in range(len(tree.classes_))]
        counts = np.array([np.histogram(part, edges)[0] for part in by_class])
        among = " and ".join(node.conditions) or "all rows"
        cuts.append(CutView(among, str(features[node.cut.feature]), node.cut, edges, counts))
    names = [f"region {number}" for number in range(1, len(leaves) + 1)]
    positions = {id(leaf): at for at, leaf in enumerate(leaves)}

    def branch(node: Node) -> Branch:
        n_rows = node.counts.sum()
        if node.cut is None:
            at = positions[id(node)]
            return Branch(node.conditions, names[at], n_rows, colour=len(tree.classes_) + at)
        children = tuple(map(branch, node.children))
        return Branch(node.conditions, features[node.cut.feature].column, n_rows, children)

    coefficients = [_coefficients(leaf, list(map(str, features))) for leaf in leaves]
    return Regions(branch(tree.tree_), cuts, labels, names, coefficients)


def _coefficients(leaf: Node, features: list[str]) -> pd.DataFrame | None:
    learner = leaf.learner[-1] if isinstance(leaf.learner, Pipeline) else leaf.learner
    if not hasattr(learner, "coef_"):
        return None
    # For two classes there is one line of coefficients, which points to the second.
    towards = learner.classes_[1:] if len(learner.coef_) == 1 else learner.classes_
    return pd.DataFrame(learner.coef_.T, features, towards)


def region_entries(tree: SubspaceTreeClassifier) -> list[Entry]:
    """The subspace tree, then the models that it is set against."""
    entries = [Entry("subspace tree", "scheme", without_subclasses(tree), key="subspace")]
    is_classic = tree.structure_weight == 0 and not tree.valleys_only
    if not is_classic:
        classic = clone(tree).set_params(structure_weight=0.0, valleys_only=False)
        model = without_subclasses(classic)
        entries.append(Entry("classic tree (w = 0)", "control", model, key="classic"))
    alone = Entry("leaf model alone", "control", without_subclasses(tree.estimator), key="alone")
    return [*entries, alone, plain_entry()]


def regions_of(study: Study) -> Regions:
    tree = study.setup.subspace_tree()

    def seconds() -> float:
        one_fold = study.judging.seconds(region_entries(tree)[0].model, 1)
        return one_fold * len(study.data.y) / len(study.judging.rows)

    job = task("Finding regions")(describe_regions)(tree, study.data)
    return study.runner.get(job.with_hints(seconds=seconds))


def cut_chart(view: CutView, classes: Sequence[str]) -> Chart:
    return Chart.of(
        histogram_bars(view.counts, view.edges, plain_groups(classes)),
        CUT_HEIGHT,
        barmode="stack",
        xaxis=titled_axis(view.feature, tickmode="auto", nticks=5),
        yaxis=titled_axis("rows"),
        shapes=[style.guide(view.cut.threshold, color=ACCENT, width=4)],
        showlegend=len(classes) <= MOST_IN_LEGEND,
    )


def coefficients_chart(table: pd.DataFrame, classes: Sequence[str]) -> Chart:
    """`table` is features × the positions in `classes` that they point to."""
    strength = table.abs().max(axis=1).to_numpy()
    top = table.iloc[np.argsort(-strength)[:MOST_COEFFICIENTS]]
    bars = [
        bars_across(top[code], hue(code), name=f"towards {safe(classes[code])}", hoverinfo="x")
        for code in top.columns
    ]
    features = list(top.index)
    height = COEFFICIENTS_MARGIN + style.line_height(features) * len(top)
    xaxis = titled_axis("coefficient, per standard deviation", zerolinecolor=GREY)
    yaxis = style.downwards(features, style.wrapped)
    return Chart.of(bars, height, xaxis=xaxis, yaxis=yaxis, showlegend=True)
