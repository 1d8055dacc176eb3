"""C5.0 on numeric features, plain and boosted. docs/method.md says what is left out."""

from subsplit.core.c50.estimator import TRIALS, C50Classifier
from subsplit.core.c50.sorting import SortedRows, sort_rows

__all__ = ["TRIALS", "C50Classifier", "SortedRows", "sort_rows"]
