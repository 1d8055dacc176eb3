"""Everything derives from one Setup."""

import numpy as np
import pytest

import subsplit
from studying import with_setup
from subsplit import DataError, compare, explore, load_sample, open_study
from subsplit.cli.options import make_parser, roles_from, setup_from
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.study.tasks import Runner, digest_of

WINE = load_sample("wine")


def test_flags_fill_the_setup():
    words = "compare wine -k 2-3-4 --versions 12 --voting soft --no-scale --seed 4 --folds 3"
    assert setup_from(make_parser().parse_args(words.split())) == Setup(
        k=(2, 3, 4), versions=12, vote="soft", scale=False, seed=4, folds=3, full=True
    )


def test_a_study_gives_the_numbers_of_compare():
    study = Study(WINE, Setup(k=(2,), folds=3, seed=5))
    ours = study.judging.compare(study.judging.models.everything).table()
    assert ours.equals(compare(WINE.X, WINE.y, n_subclusters=2, folds=3, random_state=5).table())


@pytest.mark.parametrize(
    "change",
    [dict(k=(2,)), dict(mix=(1, 2)), dict(versions=2), dict(clusterer="gmm"), dict(scale=False)],
)
def test_a_change_to_the_split_changes_the_keys(change):
    study = Study(WINE)
    other = with_setup(study, **change)
    assert other.versions() is not study.versions()
    assert digest_of(other.judging.model) != digest_of(study.judging.model)


def test_nothing_is_worked_out_twice():
    reports = []
    study = Study(WINE, Setup(folds=3), runner=Runner(progress=lambda *each: reports.append(each)))
    study.judging.compare()
    assert reports
    reports.clear()
    assert with_setup(study, vote="soft", learner="boosted").verdict().headline
    assert reports == []


@pytest.mark.parametrize(
    ("change", "n_schemes"), [({}, 4), (dict(vote="soft"), 5), (dict(learner="bayes"), 5)]
)
def test_a_test_is_adjusted_for_all_schemes_shown_or_not(change, n_schemes):
    study = Study(WINE, Setup(folds=2, versions=1, **change))
    assert (
        study.judging.compare().difference(study.judging.models.chosen.name).n_schemes == n_schemes
    )


@pytest.mark.parametrize(
    "settings",
    [
        dict(scale="no"),
        dict(full=None),
        dict(folds=1),
        dict(folds="5"),
        dict(repeats=1.5),
        dict(w=2),
        dict(depth=-1),
        dict(learner="magic"),
        dict(random_state="seed"),
        dict(n_jobs=0),
        dict(view=2.0),
        dict(n_subclusters=[]),
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_by_name_where_it_is_given(settings):
    [name] = settings
    with pytest.raises(DataError, match=name):
        explore(WINE, **settings)


def test_settings_of_numpys_types_save_and_open(tmp_path):
    given = dict(scale=np.False_, folds=np.int64(3), w=np.float32(0.5), view=np.int64(2), full=1)
    study = explore(WINE, **given)
    study.save(tmp_path / "wine.subsplit")
    again = open_study(tmp_path / "wine.subsplit")
    assert (again.setup, again.view) == (Setup(scale=False, folds=3, full=True), 2)


def test_a_list_of_k_sets_the_number_of_versions():
    for n_versions in (2, 5):
        assert explore(WINE, n_subclusters=[2, 3], n_versions=n_versions).setup.n_versions == 2
    with pytest.raises(DataError, match="lists 2 versions but n_versions is 7"):
        explore(WINE, n_subclusters=[2, 3], n_versions=7)


def test_settings_that_contradict_are_refused_and_a_saved_study_with_them_opens(tmp_path):
    iris = subsplit.load_sample("iris")
    both = dict(copies_together=True, copies_apart=True)
    with pytest.raises(subsplit.DataError, match="both together and apart"):
        subsplit.explore(iris, **both)
    subsplit.Study(iris, Setup(**both)).save(tmp_path / "both.subsplit")
    assert subsplit.open_study(tmp_path / "both.subsplit").setup.copies == "together"


def test_compare_counts_its_versions_from_a_list_and_one_name_is_one_column():
    wine = subsplit.load_sample("wine")
    models = {
        "name": subsplit.SubclassClassifier(n_versions=1, cluster_on="alcohol"),
        "list": subsplit.SubclassClassifier(n_versions=1, cluster_on=["alcohol"]),
    }
    result = subsplit.compare(wine.X, wine.y, n_subclusters=[1, 2], folds=2, models=models)
    assert result.ballots["boosted, weighted vote"][0].votes.shape[1] == 2
    assert (result.winners("name") == result.winners("list")).all()
    assert subsplit.Dataset(wine.X, wine.y, cluster_on="alcohol").cluster_on == ("alcohol",)


@pytest.mark.parametrize(
    "flags",
    ["--copies-together --copies-apart", "--label a --no-label", "--no-group --group a"],
)
def test_flags_that_contradict_are_refused(flags):
    options = make_parser().parse_args(["compare", "iris", *flags.split()])
    with pytest.raises(subsplit.DataError, match=r"both together and apart|contradict"):
        setup_from(options), roles_from(options)


def test_a_flag_for_copies_overrules_a_saved_study():
    options = make_parser().parse_args(["compare", "iris", "--copies-apart"])
    assert setup_from(options, Setup(copies_together=True)).copies == "apart"
