"""The ways to divide the classes for looking at them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from subsplit.core.encoding import Space
from subsplit.core.errors import DataError, quoted
from subsplit.core.kmeans import tightest
from subsplit.study.fields import spell
from subsplit.study.setup import Setup
from subsplit.study.tasks import task
from subsplit.tables.dataset import Dataset

BEST = "best"
FOUND = "found"
SECOND = "second"
GUESS = "guess"
CLUSTERING = "clustering"
TITLES = {
    BEST: "Best k-means",
    FOUND: "Found groups",
    SECOND: "Found groups, second answer",
    GUESS: "Best guess",
    CLUSTERING: "Your clustering",
}
"""Any other view is a version's number, from 1."""
SEARCHED = (FOUND, SECOND, GUESS)
CLUSTERER_NAMES = {"kmeans": "k-means", "gmm": "Gaussian mixture", "hdbscan": "HDBSCAN"}


@dataclass(frozen=True)
class Origin:
    """A view, and the settings that its subclasses depend on. Edits belong to one of these."""

    view: str | int
    settings: tuple[tuple[str, Any], ...]
    made_on: str = ""
    """The data's digest, if the edits are from before the study's table was changed."""

    @classmethod
    def of(cls, view: str | int, setup: Setup, n_classes: int) -> Self:
        if view == CLUSTERING:
            return cls(view, ())
        settings: dict[str, Any] = {"scale": setup.scale, "seed": setup.seed}
        if view not in SEARCHED:
            settings["mix"] = setup.mix
            if not setup.mix:
                settings["k"] = setup.k_of_classes(n_classes)
        if isinstance(view, int):
            settings["clusterer"] = setup.clusterer
        return cls(view, tuple(sorted(settings.items())))

    def against(self, other: Self) -> str:
        """Name this view, with the settings in which the other differs."""
        theirs = dict(other.settings)
        own = [(name, value) for name, value in self.settings if theirs.get(name) != value]
        words = [_setting_in_words(name, value) for name, value in own if value != ()]
        return ", ".join([title(self.view), *words])


def _setting_in_words(name: str, value: Any) -> str:
    if name == "scale":
        return "standardised" if value else "not standardised"
    return f"{name} = {spell(value)}"


def title(view: str | int) -> str:
    return f"Version {view}" if isinstance(view, int) else TITLES[view]


def usual(data: Dataset, k_was_chosen: bool = False) -> str:
    """The view that a table opens on. The best guess is the found groups, where there are any."""
    if data.clustering is not None:
        return CLUSTERING
    return GUESS if data.embedding and not k_was_chosen else BEST


def offered(setup: Setup, data: Dataset) -> list[str | int]:
    named = [view for view in TITLES if view != CLUSTERING or data.clustering is not None]
    return [*named, *range(1, setup.n_versions + 1)]


def check(view: str | int, setup: Setup, data: Dataset) -> None:
    if view == CLUSTERING and data.clustering is None:
        raise DataError("No column is marked as your clustering. Name one with clustering=.")
    if type(view) not in (str, int) or view not in offered(setup, data):
        raise DataError(
            f"view must be {quoted(TITLES)} or a version from 1 to {setup.n_versions}, "
            f"not {view!r}."
        )


@task("Clustering")
def best_kmeans(space: Space, code: int, k: int, seed: int) -> np.ndarray:
    """Split one class. Each class is a task, so that a change to its k leaves the others alone."""
    rows = space.rows_of(code)
    if k == 1:
        return np.zeros(len(rows), dtype=np.int64)
    return tightest(space.points[rows], k, np.random.default_rng([seed, code]))
