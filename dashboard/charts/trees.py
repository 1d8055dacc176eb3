"""Trees, and the method itself, as Graphviz diagrams."""

import re
import textwrap
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from subsplit.core.c50.tree import LEAF
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import Table
from subsplit.groups.split import subclass_title
from subsplit.plots.palette import hue
from subsplit.plots.style import ACCENT, GREY
from subsplit.tables.dataset import Dataset

MOST_CUTS = 9
LINE_LENGTH = 18
MOST_SIDEWAYS = 5
"""The most cuts in a row that are drawn from left to right."""
BOX = "#e4e6eb"
INK = "#111111"
TINT = 0.25
"""A leaf is filled with this share of its hue, so that dark type can be read on any of them."""
ON_PATH = f'color="{ACCENT}", penwidth=4'
_LOOK = f"""bgcolor="transparent"; nodesep=0.12; ranksep=0.3;
node [shape=box, style="rounded,filled", fillcolor="{BOX}", fontcolor="{INK}", penwidth=0,
      fontname="Helvetica", fontsize=12, height=0.35];
edge [color="{GREY}"];"""
_TIGHT = """ranksep=0.2; nodesep=0.06;
node [margin="0.06,0.03", width=0.4]; edge [arrowhead=none];"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_SIDEWAYS = "rankdir=LR; edge [tailport=e, headport=w];"
METHOD = f"""digraph {{ {_LOOK} {_TIGHT} edge [arrowhead=normal, arrowsize=0.7];
a [label="Labelled rows"]; z [label="Vote on the class", fillcolor="#5B4BC4", fontcolor=white];
k1 [label="Version 1: k-means\\nin each class"]; k2 [label="…"];
k5 [label="Version 5: another\\nrandom start"];
t1, t5 [label="C5.0 learns\\nthe subclasses"]; t2 [label="…"];
a -> k1 -> t1 -> z; a -> k2 -> t2 -> z; a -> k5 -> t5 -> z; }}"""
"""It runs downwards, so that a phone need not shrink it."""


@dataclass(frozen=True)
class Branch:
    """A node of any tree."""

    conditions: tuple[str, ...]
    """The way here from the root."""
    text: str
    """The column that the node asks about, or what the leaf answers."""
    rows: float
    children: tuple["Branch", ...] = ()
    colour: int = 0
    """For a leaf: the class or region whose hue it takes."""
    certainty: float = np.nan
    taken: bool = False
    """Whether the picked row comes this way."""

    def nodes(self) -> list["Branch"]:
        found = []
        pending = [self]
        while pending:
            found.append(pending.pop())
            pending.extend(reversed(found[-1].children))
        return found

    def rules(self) -> pd.DataFrame:
        lines = [
            (" and ".join(node.conditions) or "always", node.text, round(node.rows), node.certainty)
            for node in self.nodes()
            if not node.children
        ]
        return pd.DataFrame(lines, columns=["if", "then", "rows", "certainty"])


def c50_diagram(
    model: SubclassClassifier, version: int, trial: int, row: Table | None, data: Dataset
) -> Branch:
    """One tree of one version. `row`, a table of one row, marks its path.

    `data` gives the words, which a model fitted on an array lacks, as those of folds are.
    """
    nodes = model.estimators_[version].trees_[trial]
    split = model.versions_[version]
    titles = data.class_titles
    codes = pd.Index(data.classes).get_indexer(model.classes_)[split.parents]
    features = replace(model.encoder_, names=tuple(data.X)).features
    names = [subclass_title(titles[c], n) for c, n in zip(codes, split.numbers, strict=True)]
    values = None if row is None else model.encoder_.encode(row)[0]
    ways: list[tuple[str, ...]] = [()] * len(nodes)
    taken = np.zeros(len(nodes), dtype=bool)
    taken[0] = values is not None
    for at in np.flatnonzero(nodes["feature"] != LEAF).tolist():
        feature, threshold, left = nodes[["feature", "threshold", "left"]][at].tolist()
        right = left + 1
        ways[left] = (*ways[at], features[feature].condition(threshold, above=False))
        ways[right] = (*ways[at], features[feature].condition(threshold, above=True))
        if values is not None:
            taken[right if values[feature] > threshold else left] = taken[at]
    built: dict[int, Branch] = {}
    for at in reversed(range(len(nodes))):
        node = nodes[at]
        is_leaf = node["feature"] == LEAF
        built[at] = Branch(
            conditions=ways[at],
            text=names[node["label"]] if is_leaf else features[node["feature"]].column,
            rows=float(node["weight"]),
            children=() if is_leaf else (built[node["left"]], built[node["left"] + 1]),
            colour=int(codes[node["label"]]),
            certainty=float(node["certainty"]),
            taken=bool(taken[at]),
        )
    return built[0]


def tree_diagram(root: Branch) -> str:
    """Draw the picked row's path, or else the heaviest cuts. Other subtrees are folded.

    A shallow tree grows from left to right and a deep one downwards, so that neither is shrunk to
    fit. Each box holds the condition that leads to it, and a leaf its rows.
    """
    cuts = [node for node in root.nodes() if node.children]
    if root.taken:
        cuts = [node for node in cuts if node.taken]
    else:
        cuts = sorted(cuts, key=lambda node: -node.rows)[:MOST_CUTS]
    opened = {id(node) for node in cuts}
    numbers = {id(node): number for number, node in enumerate(root.nodes())}
    lines = ["digraph {", _LOOK, _TIGHT]
    if all(len(node.conditions) < MOST_SIDEWAYS for node in cuts):
        lines.append(_SIDEWAYS)
    pending = [root]
    for node in pending:
        is_open = id(node) in opened
        lines.append(f"{numbers[id(node)]} [{_box(node, is_open)}];")
        if not is_open:
            continue
        pending += node.children
        for child in node.children:
            look = ON_PATH if child.taken else ""
            lines.append(f"{numbers[id(node)]} -> {numbers[id(child)]} [{look}];")
    return "\n".join([*lines, "}"])


def _box(node: Branch, is_open: bool) -> str:
    fill = BOX
    outline = "penwidth=0"
    words = _condition_lines(node.conditions[-1]) if node.conditions else ["all", "rows"]
    if not node.children:
        fill = _tint(hue(node.colour))
        outline = f'color="{hue(node.colour)}", penwidth=2.5'
        words += textwrap.wrap(f"{node.text} ({node.rows:,.0f})", LINE_LENGTH)
    elif not is_open:
        n_leaves = sum(not each.children for each in node.nodes())
        words.append(f"… {n_leaves} leaves")
    label = "\\n".join(line.translate(_ESCAPES) for line in words)
    return f'label="{label}", fillcolor="{fill}", {ON_PATH if node.taken else outline}'


def _tint(colour: str) -> str:
    return "#" + bytes(round(255 - TINT * (255 - part)) for part in hex_to_rgb(colour)).hex()


def _condition_lines(condition: str) -> list[str]:
    """A long condition gets a line of its own for the sign and the number."""
    if len(condition) <= LINE_LENGTH:
        return [condition]
    parts = re.split(r" (?=[≤>] \S+$)", condition)
    return [line for part in parts for line in textwrap.wrap(part, LINE_LENGTH)]
