"""Where released modules are now. A pickle names each class's module, so old ones need these."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

FORMER_NAMES = {
    "core": ["judge", "method"],
    "core.baselines": ["judge.entries"],
    "core.c50": ["c50"],
    "core.c50.estimator": ["c50.estimator"],
    "core.c50.tree": ["c50.tree"],
    "core.classifier": ["classifier", "method.classifier"],
    "core.comparison": ["comparison", "judge.comparison"],
    "core.encoding": ["data.encoding", "encoding"],
    "core.folds": ["holdout", "judge.folds"],
    "core.kernel_svm": ["method.kernel_svm"],
    "core.learners": ["learners", "method.learners"],
    "core.significance": ["judge.significance", "significance"],
    "core.subclasses": ["method.subclasses", "subclasses"],
    "core.voting": ["method.voting", "voting"],
    "groups": ["clustering", "quality"],
    "groups.boundaries": ["clustering.boundaries"],
    "groups.evidence": ["clustering.evidence", "quality.evidence"],
    "groups.finding": ["clustering.closest", "clustering.finding"],
    "study.checking": ["groups.checking"],
    "subspace.cuts": ["cuts", "method.cuts"],
    "subspace.tree": ["method.subspace_tree", "subspace_tree"],
    "tables": ["data"],
    "tables.dataset": ["data.dataset"],
}
NEW_NAMES = {
    f"subsplit.{former}": f"subsplit.{name}"
    for name, former_names in FORMER_NAMES.items()
    for former in former_names
}


class Forwarder:
    """A finder and loader for Python's imports, which answers a former name with today's module."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in NEW_NAMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(NEW_NAMES[module.__name__])


def keep_old_names() -> None:
    sys.meta_path.insert(0, Forwarder())
