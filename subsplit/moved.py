"""Where released modules are now. A pickle names each class's module, so old ones need these."""

import importlib
import sys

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
    "subspace.cuts": ["cuts", "method.cuts"],
    "subspace.tree": ["method.subspace_tree", "subspace_tree"],
    "tables": ["data"],
    "tables.dataset": ["data.dataset"],
}


def keep_old_names() -> None:
    for name, former_names in FORMER_NAMES.items():
        for former in former_names:
            sys.modules[f"subsplit.{former}"] = importlib.import_module(f"subsplit.{name}")
