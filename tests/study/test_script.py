import pytest

import subsplit
from widgets.script import script

LOADING = "subsplit.load_sample('wine')"


@pytest.fixture(scope="module")
def study():
    study = subsplit.explore(subsplit.load_sample("wine"), folds=2, learner="tree")
    return study.rename("cultivar A 1", 'it\'s "full"').merge(["cultivar B 2", "cultivar B 1"])


def run(code):
    names = {}
    exec(code, names)
    return names["study"]


def test_the_script_repeats_every_edit(study):
    study = study.assign(range(40), "first forty")
    assert run(script(study, LOADING)).labels.equals(study.labels)


def test_the_script_of_an_opened_study_starts_from_its_file(study, tmp_path):
    path = str(tmp_path / "wine.subsplit")
    study.save(path)
    opened = subsplit.open_study(path)
    changed = opened.undo().rename("cultivar C 1", "dark")
    code = script(changed, LOADING, (path, opened))
    assert "explore" not in code
    assert run(code).labels.equals(changed.labels)
