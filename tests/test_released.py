"""What was pickled with a release still loads, and gives the answers that it gave."""

import gzip
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from subsplit import load_sample

KEPT = Path(__file__).parent / "fixtures" / "released.pickle.gz"


@pytest.fixture(scope="module")
def kept():
    return pickle.loads(gzip.decompress(KEPT.read_bytes()))


def test_models_give_the_same_probabilities(kept):
    rows = load_sample("wine").X.to_numpy()[::9]
    for model, probabilities in kept["models"]:
        assert np.allclose(model.predict_proba(rows), probabilities)


def test_a_comparison_gives_the_same_table(kept):
    result, accuracies = kept["comparison"]
    assert result.table()["accuracy"].to_dict() == pytest.approx(accuracies)


def test_each_old_name_loads_before_subsplit_is_imported():
    old_class = b"csubsplit.quality.evidence\nSuggestion\n."
    code = f"import pickle; print(pickle.loads({old_class!r}).__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "Suggestion"


def test_a_check_and_a_search_give_what_they_gave():
    kept = pickle.loads(gzip.decompress(KEPT.with_name("checks.pickle.gz").read_bytes()))
    for check, answers in kept["checks"]:
        assert (check.grade, check.merges, check.splits) == answers
        assert check.clusters["rows"].sum() == len(check.advised)
        assert check.in_words.headline in check._repr_html_()
    assert kept["found"].k == {"all rows": 4}
