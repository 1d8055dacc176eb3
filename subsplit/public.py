"""The names that `subsplit` offers. Each is a promise."""

from importlib import import_module

from subsplit.core.c50.estimator import C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.comparison import Comparison, compare
from subsplit.core.errors import DataError
from subsplit.core.learners import make_learner, recommended_classifier
from subsplit.groups.evidence import suggest_subclusters
from subsplit.groups.finding import find_subclasses
from subsplit.study.checking import Check
from subsplit.study.study import Study, check_clustering, explore, open_study
from subsplit.subspace.tree import SubspaceTreeClassifier
from subsplit.tables.dataset import Dataset
from subsplit.tables.reading import read_table
from subsplit.tables.samples import load_sample
from subsplit.tables.shapes import make_shape
from subsplit.tables.uci import load_uci

__all__ = [
    "C50Classifier",
    "Check",
    "Comparison",
    "DataError",
    "Dataset",
    "Study",
    "SubclassClassifier",
    "SubspaceTreeClassifier",
    "check_clustering",
    "compare",
    "explore",
    "find_subclasses",
    "load_sample",
    "load_uci",
    "make_learner",
    "make_shape",
    "open_study",
    "read_table",
    "recommended_classifier",
    "suggest_subclusters",
]


def _in_a_notebook(shown: Study | Check) -> str:
    return import_module("subsplit.plots.report").glance(shown)


Study._repr_html_ = Check._repr_html_ = _in_a_notebook  # type: ignore[attr-defined]
