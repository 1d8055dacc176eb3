"""The whole method on two features, stage by stage, for watching."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from subsplit.core import kmeans
from subsplit.core.classifier import SubclassClassifier, without_subclasses
from subsplit.core.encoding import Space
from subsplit.core.learners import make_learner
from subsplit.core.sampling import draw_seed
from subsplit.core.subclasses import Version, generator
from subsplit.tables.dataset import Dataset

GRID = 120
MARGIN = 0.06
"""How far the grid reaches past the points, as a share of their range."""
MOST_STEPS = 10


@dataclass(frozen=True)
class Round:
    """One round of one version's k-means, in every class at once."""

    number: int
    subclasses: np.ndarray
    centres: np.ndarray


@dataclass(frozen=True)
class Stage:
    name: str
    """Its spelling in a link."""
    title: str
    version: Version | None = None
    """Whose subclasses colour the points. Without one, the classes do."""
    subclasses: np.ndarray | None = None
    centres: np.ndarray | None = None
    regions: np.ndarray | None = None
    """The subclass or class that is predicted at each place on the grid."""


@dataclass(frozen=True)
class Stages:
    points: np.ndarray
    codes: np.ndarray
    """Each point's class."""
    model: SubclassClassifier
    """Fitted on all the points."""
    rounds: list[Round]
    xs: np.ndarray
    ys: np.ndarray
    version_regions: list[np.ndarray]
    vote_regions: np.ndarray
    baseline_regions: dict[str, np.ndarray]
    """What is predicted without subclasses, by `Entry.key`: "plain", "boosted" and "alone"."""

    def in_order(self) -> list[Stage]:
        versions = self.model.versions_
        replayed = _most_split(self.model)
        stages = [Stage("classes", "Two classes")]
        for each in self.rounds:
            name = f"round-{each.number}"
            title = f"k-means, round {each.number}"
            if each.number == 0:
                name = "start"
                title = "k-means starts from random rows"
            elif each is self.rounds[-1]:
                name = "settled"
                title = f"k-means settles in round {each.number}"
            stages.append(Stage(name, title, versions[replayed], each.subclasses, each.centres))
        for number, version in enumerate(versions, 1):
            name = f"version-{number}"
            title = f"Version {number} learns its subclasses"
            regions = self.version_regions[number - 1]
            stages.append(Stage(name, title, version, version.subclasses, version.centres, regions))
        return [*stages, Stage("vote", "The versions vote", regions=self.vote_regions)]

    def position(self, wanted: str | int) -> int:
        """Find a stage by its name, or else its nearest kin. A number counts from 1."""
        names = [stage.name for stage in self.in_order()]
        if isinstance(wanted, int):
            return min(wanted, len(names)) - 1
        if wanted in names:
            return names.index(wanted)
        if wanted.startswith("version"):
            return names.index(f"version-{len(self.model.versions_)}")
        return len(self.rounds)  # The last round, or the classes if there is no k-means.


def replay(data: Dataset, model: SubclassClassifier) -> Stages:
    points = data.X.to_numpy(dtype=np.float64)
    margin = MARGIN * np.ptp(points, axis=0)
    xs, ys = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, GRID).T
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
    fitted = clone(model).fit(points, data.y)
    ballots = fitted.vote(grid)
    regions = []
    for at, version in enumerate(fitted.versions_):
        first_of_class = version.parents.searchsorted(ballots.votes[:, at])
        subclasses = first_of_class + ballots.subclasses[:, at] - 1
        regions.append(subclasses.reshape(GRID, GRID))
    vote = ballots.winners(model.voting).reshape(GRID, GRID)

    baselines = {}
    trees = {"plain": make_learner("tree"), "boosted": make_learner("boosted")}
    for key, learner in (trees | {"alone": model.estimator}).items():
        alone = without_subclasses(learner).set_params(random_state=model.random_state)
        winners = alone.fit(points, data.y).vote(grid).winners(alone.voting)
        baselines[key] = winners.reshape(GRID, GRID)

    space = Space.learn(points, data.y, model.scale)
    rounds = _rounds(space, fitted) if model.clusterer == "kmeans" else []
    return Stages(points, space.codes, fitted, rounds, xs, ys, regions, vote, baselines)


def _most_split(model: SubclassClassifier) -> int:
    """The first of the versions with the most subclasses, where there is most to watch."""
    return int(np.argmax([len(version.parents) for version in model.versions_]))


def _rounds(space: Space, model: SubclassClassifier) -> list[Round]:
    """Replay one version's k-means from its own starts, numbered as it ends up."""
    replayed = _most_split(model)
    version = model.versions_[replayed]
    seed = draw_seed(model.random_state)
    spread = space.encoded.std(axis=0) if model.scale else 1.0
    origin = space.encoded.mean(axis=0) if model.scale else 0.0
    histories = []
    for code, k in enumerate(np.bincount(version.parents)):
        rows = space.rows_of(code)
        start = kmeans.random_start(space.points[rows], k, generator(seed, replayed, code))
        history = list(lloyd_steps(space.points[rows], start))
        numbers = np.full(k, version.subclasses[rows[0]])
        numbers[history[-1][1]] = version.subclasses[rows]
        histories.append((rows, numbers, history))
    longest = max(len(history) for _, _, history in histories)
    rounds = []
    for step in sorted({*range(min(longest, MOST_STEPS - 1)), longest - 1}):
        subclasses = np.empty_like(version.subclasses)
        centres = version.centres.copy()
        for rows, numbers, history in histories:
            places, labels = history[min(step, len(history) - 1)]
            subclasses[rows] = numbers[labels]
            centres[numbers] = places * spread + origin
        rounds.append(Round(step, subclasses, centres))
    return rounds


def lloyd_steps(points: np.ndarray, start: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the centres and the rows nearest to each, round by round, until k-means would stop."""
    centres = start.copy()
    earlier = np.full(len(points), -1)
    for _ in range(kmeans.MOST_ROUNDS):
        before = centres.copy()
        labels, _ = kmeans.settle(points, centres, rounds=1)
        yield before, labels
        if (labels != earlier).sum() * 1000 < len(points):
            return
        earlier = labels
