"""Where released modules are now. A pickle names each class's module, so old ones need these."""

import importlib
import sys

MOVED = {
    "c50": "core.c50",
    "c50.estimator": "core.c50.estimator",
    "c50.tree": "core.c50.tree",
    "classifier": "core.classifier",
    "clustering": "groups",
    "clustering.boundaries": "groups.boundaries",
    "clustering.closest": "groups.finding",
    "clustering.evidence": "groups.evidence",
    "clustering.finding": "groups.finding",
    "comparison": "core.comparison",
    "cuts": "subspace.cuts",
    "data": "tables",
    "data.dataset": "tables.dataset",
    "data.encoding": "core.encoding",
    "encoding": "core.encoding",
    "holdout": "core.folds",
    "judge": "core",
    "judge.comparison": "core.comparison",
    "judge.entries": "core.baselines",
    "judge.folds": "core.folds",
    "judge.significance": "core.significance",
    "learners": "core.learners",
    "method": "core",
    "method.classifier": "core.classifier",
    "method.cuts": "subspace.cuts",
    "method.kernel_svm": "core.kernel_svm",
    "method.learners": "core.learners",
    "method.subclasses": "core.subclasses",
    "method.subspace_tree": "subspace.tree",
    "method.voting": "core.voting",
    "quality": "groups",
    "quality.evidence": "groups.evidence",
    "significance": "core.significance",
    "subclasses": "core.subclasses",
    "subspace_tree": "subspace.tree",
    "voting": "core.voting",
}


def keep_old_names() -> None:
    for old, new in MOVED.items():
        sys.modules[f"subsplit.{old}"] = importlib.import_module(f"subsplit.{new}")
