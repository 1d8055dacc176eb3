"""One answer to "how many?", wherever it is asked."""

import numpy as np
import pytest

from benchmarks.evidence import CLOUDS, three_groups
from subsplit import SubclassClassifier, explore, find_subclasses, load_sample, suggest_subclusters


def test_every_way_to_ask_gives_the_searchs_k():
    X, y = three_groups(np.random.default_rng(0))[0], np.arange(180) % 2
    k = find_subclasses(X, y, random_state=0).k
    suggestion = suggest_subclusters(X, y, random_state=0)
    assert suggestion.k == k == {0: 3, 1: 3}
    assert list(suggestion.curves) == ["class", "k", "gap", "error", "valley", "supported"]
    assert suggestion.curves.query("supported")["k"].tolist() == [3, 3]
    assert suggest_subclusters(X, y, random_state=0, max_k=1).k == {0: 1, 1: 1}
    model = SubclassClassifier(n_subclusters="auto", random_state=0).fit(X, y)
    assert len(model.versions_[0].parents) == 6


def test_a_studys_automatic_k_is_what_it_finds():
    study = explore(load_sample("wine"), n_subclusters="auto")
    ks = list(study.found().k.values())
    assert np.bincount(study.split().parents).tolist() == ks == list(study.evidence().k.values())


@pytest.mark.parametrize("kind", CLOUDS)
def test_single_clouds_stay_whole(kind):
    rng = np.random.default_rng(7)
    ks = [max(find_subclasses(CLOUDS[kind](rng), random_state=at).k.values()) for at in range(6)]
    assert ks.count(1) >= 5
