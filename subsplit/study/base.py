"""What every part of a study starts from: its data, its set-up, and the subclasses in view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from subsplit.core.encoding import Space
from subsplit.core.folds import encode_cases
from subsplit.core.subclasses import Version, find_versions, too_few_rows
from subsplit.groups.advising import draw_samples, examine
from subsplit.groups.evidence import Suggestion, gather_evidence
from subsplit.groups.examining import Findings
from subsplit.groups.finding import Found, find_groups, refind
from subsplit.groups.profiles import Profile, subclass_profile
from subsplit.groups.projection import StoredMap
from subsplit.groups.split import Split
from subsplit.groups.stability import Recluster, Stability, cluster_again, measure_stability
from subsplit.study import views
from subsplit.study.edits import Edit, Edited
from subsplit.study.judging import Judging
from subsplit.study.setup import AUTO, Setup
from subsplit.study.tasks import Runner, task
from subsplit.tables.clusters import noise_notes
from subsplit.tables.dataset import Dataset

_find_versions = task("Clustering")(find_versions)
_find_groups = task("Looking for groups")(find_groups)
_draw_samples = task("Checking the clusters")(draw_samples)
_examine = task("Checking the clusters")(examine)
_gather_evidence = task("Looking for evidence of groups")(gather_evidence)
_measure_stability = task("Resampling")(measure_stability)
_subclass_profile = task("Describing")(subclass_profile)


@task("Encoding")
def _encode(data: Dataset, scale: bool, all_real: bool) -> Space:
    space = Space.learn(data.X, data.y, scale, data.cluster_on, data.embedding)
    return replace(space, all_real=all_real)


@dataclass(frozen=True, eq=False)
class BaseStudy:
    """Its methods describe, from a fit on all rows. Held-out results come from `judging`."""

    data: Dataset
    setup: Setup = field(default_factory=Setup)
    view: str | int = views.BEST
    """The subclasses that are described: one of `views.TITLES`, or a version from 1."""
    runner: Runner = field(default_factory=Runner)
    kept: Mapping[views.Origin, Edited] = field(default_factory=dict)
    """Subclasses that were edited or stored. They are used as they are, never found again."""
    stored_map: StoredMap | None = None

    @cached_property
    def judging(self) -> Judging:
        return Judging(self.data, self.setup, self.runner)

    def space(self) -> Space:
        return self.runner.get(_encode(self.data, self.setup.scale, self.setup.copies == "apart"))

    def versions(self) -> tuple[list[Version], list[str]]:
        """The versions that the model would find on all rows, and notes on them."""
        setup = self.setup
        ks = setup.n_subclusters(self.data.classes)
        if ks == "auto":
            ks = self.found().k
        job = _find_versions(self.space(), ks, setup.n_versions, setup.clusterer, setup.seed)
        return self.runner.get(job)

    def view_notes(self) -> list[str]:
        """Say where the subclasses in view are not quite as they were asked for, or given."""
        if isinstance(self.view, int):
            return self.versions()[1]
        if self.view == views.CLUSTERING:
            return noise_notes(self.data.extra[self.data.clustering][self.edited.original.is_noise])
        if self.view != views.BEST:
            return []
        space = self.space()
        made = np.bincount(self.edited.original.parents)
        notes = []
        for code, asked in enumerate(self._asked_k()):
            is_cut = made[code] < asked  # Or else a saved study's subclasses had another k.
            if is_cut and len(np.unique(space.points[space.rows_of(code)], axis=0)) < asked:
                notes.append(too_few_rows(self.data.class_titles[code], asked, made[code]))
        return notes

    def found(self) -> Found:
        job = _find_groups(self.space(), self.setup.seed, self._cases)
        return self.runner.get(job.with_hints(cells=self.space().encoded.size))

    def evidence(self) -> Suggestion:
        job = _gather_evidence(self.space(), self.found(), self.setup.seed, self._cases)
        return self.runner.get(job.with_hints(cells=self.space().encoded.size))

    @property
    def origin(self) -> views.Origin:
        return views.Origin.of(self.view, self.setup, len(self.data.classes))

    @cached_property
    def edited(self) -> Edited:
        if self.origin in self.kept:
            return self.kept[self.origin]
        if self.view == views.CLUSTERING:
            labels = self.data.extra[self.data.clustering]
            return Edited(Split.of_clustering(labels, self.space().points))
        return Edited(Split.of(self._unedited(), self.space().codes, self.data.class_titles))

    def edit(self, edit: Edit) -> Self:
        return replace(self, kept={**self.kept, self.origin: self.edited.then(edit)})

    def split(self) -> Split:
        """The subclasses in view, with their edits."""
        return self.edited.split

    def profile(self, subclass: int) -> Profile:
        return self.runner.get(_subclass_profile(self.space(), self.split(), int(subclass)))

    def stability(self) -> Stability:
        clusterer = "kmeans" if self.view == views.BEST else self.setup.clusterer
        recluster: Recluster | None = partial(cluster_again, clusterer)
        if self.view in views.SEARCHED:
            recluster = partial(refind, self.found())
        elif self.view == views.CLUSTERING:
            recluster = None
        job = _measure_stability(self.space(), self.split(), recluster, self.setup.seed)
        stability = self.runner.get(job.with_hints(cells=self.space().encoded.size))
        name = views.CLUSTERER_NAMES[stability.refitted or clusterer]
        name = "the search" if self.view in views.SEARCHED else name.replace("Gauss", "a Gauss")
        how = f"Stability says how well {name} finds each one again in resampled rows."
        if self.view == views.CLUSTERING:
            how += " It stands in for your own algorithm, which may find them more often."
        return replace(stability, refitted=name, notes=(how, *stability.notes))

    def findings(self) -> Findings:
        space = self.space()
        found = self.found()
        drawing = _draw_samples(space, self._cases, self.setup.seed)
        samples = self.runner.get(drawing.with_hints(cells=space.encoded.size))
        job = _examine(space, self.split(), found, samples)
        return self.runner.get(job.with_hints(cells=space.encoded.size))

    @property
    def _cases(self) -> np.ndarray | None:
        cases = self.data.groups
        return None if cases is None else encode_cases(cases, len(cases))

    def _unedited(self) -> np.ndarray:
        """Each row's subclass in the view, before any edit."""
        if isinstance(self.view, int):
            versions, _ = self.versions()
            return versions[self.view - 1].subclasses
        if self.view == views.BEST:
            space = self.space()
            ks = enumerate(self._asked_k())
            jobs = [views.best_kmeans(space, code, k, self.setup.seed) for code, k in ks]
            return space.number_through(self.runner.get_all(jobs))
        found = self.found()
        if self.view == views.SECOND and found.runner_up is not None:
            return found.runner_up
        return found.best_guess if self.view == views.GUESS else found.labels

    def _asked_k(self) -> tuple[int, ...]:
        """Each class's k for the best k-means. If the versions differ in k, it is their largest."""
        if self.setup.mix:
            return (max(self.setup.mix),) * len(self.data.classes)
        if self.setup.k == AUTO:
            return tuple(self.found().k.values())
        return self.setup.k_of_classes(len(self.data.classes))
