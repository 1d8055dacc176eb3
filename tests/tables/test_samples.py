"""The samples are UCI's data, and what the catalogue says of them is so."""

import dataclasses

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from subsplit import DataError, explore, load_sample, load_uci, read_table
from subsplit.core.leaks import count_unexplained_copies, giveaways
from subsplit.plots import report
from subsplit.tables.samples import catalogue, sample_for_uci

RELEASED_DIGESTS = {
    "sonar": "5a0e66894f936d59",
    "haberman": "04f1e401e7dff27a",
    "ionosphere": "d1f0eff9a80f8ad2",
    "pima": "00de0f99b5c78d0e",
    "wdbc": "18663cdb284b5cdc",
    "wine": "7d169968b9bf9d73",
    "vehicle": "3f51a9d1f72c4613",
    "digits": "814024e93b25d61c",
}
# Features, class sizes and missing cells, as in UCI's .names files. Heart's grades 1 to 4 are one
# class, and Adult is a sample.
DESCRIBED = {
    "iris": (4, [50, 50, 50], 0),
    "seeds": (7, [70, 70, 70], 0),
    "glass": (9, [76, 70, 29, 17, 13, 9], 0),
    "ecoli": (7, [143, 77, 52, 35, 20, 5, 2, 2], 0),
    "heart": (13, [164, 55 + 36 + 35 + 13], 6),
    "mushroom": (22, [4208, 3916], 2480),
    "car": (6, [1210, 384, 69, 65], 0),
    "zoo": (16, [41, 20, 13, 10, 8, 5, 4], 0),
    "voting": (16, [267, 168], 0),
    "tictactoe": (9, [626, 332], 0),
    "adult": (14, [2278, 722], 376),
    "credit": (20, [700, 300], 0),
}


def test_the_released_samples_are_unchanged():
    assert {name: load_sample(name).digest[:16] for name in RELEASED_DIGESTS} == RELEASED_DIGESTS


@pytest.mark.parametrize("name", [name for name in catalogue() if name not in RELEASED_DIGESTS])
def test_a_sample_has_the_rows_and_classes_that_uci_describes(name):
    data = load_sample(name)
    found = data.X.shape[1], data.y.value_counts().tolist(), data.X.isna().to_numpy().sum()
    assert found == DESCRIBED[name]


@pytest.mark.parametrize("name", catalogue())
def test_a_sample_is_described_credited_and_known_by_its_uci_names(name):
    entry = catalogue()[name]
    assert all(entry[key] for key in ("shelf", "description", "look_for", "credit", "licence"))
    assert {sample_for_uci(query.upper()) for query in entry["uci"]} == {name}


def test_adult_says_that_it_is_a_sample():
    adult = load_sample("adult")
    assert "a sample" in adult.name
    assert "3,000 of the 32,561 rows" in adult.notes[0]


@pytest.mark.parametrize("name", catalogue())
def test_no_feature_gives_the_class_away_and_only_congress_has_many_copies(name):
    data = load_sample(name)
    assert giveaways(data.X, data.y) == []
    assert count_unexplained_copies(data.X, data.y) == (93 if name == "voting" else 0)


def test_the_subclasses_of_tictactoe_are_the_winning_lines():
    data = load_sample("tictactoe")
    wins = data.y == "x wins"
    study = explore(data, n_subclusters={"x wins": 8, "x does not win": 3})
    assert adjusted_rand_score(study.labels[wins], data.extra["winning line"][wins]) > 0.9
    assert study.scores.iloc[0] > 0.99


def test_the_mammals_with_fins_are_a_subclass():
    zoo = load_sample("zoo")
    animals = zoo.extra["animal"].groupby(explore(zoo).labels).agg(list).tolist()
    assert ["dolphin", "porpoise", "seal", "sealion"] in animals


@pytest.mark.parametrize(
    ("name", "of_class", "features"),
    [
        ("pima", "diabetes", {"skin fold", "insulin"}),
        ("wdbc", "malignant", {"worst perimeter", "mean perimeter"}),
        ("glass", "building, not float", {"calcium"}),
        ("voting", "Democrat", {"El Salvador aid_no", "El Salvador aid_yes"}),
        ("heart", "no disease", {"age"}),
        ("adult", "over 50K", {"capital gain"}),
    ],
)
def test_two_subclasses_differ_as_the_catalogue_says(name, of_class, features):
    data = load_sample(name)
    rows = data.y == of_class
    table = pd.get_dummies(data.X[rows]).astype(float)
    means = table.groupby(explore(data, n_subclusters=2).labels[rows]).mean()
    differences = (means.iloc[0] - means.iloc[1]).abs() / table.std()
    assert set(differences.nlargest(len(features)).index) == features


def test_without_uci_the_message_names_the_sample(uci):
    uci.shutdown()
    uci.server_close()
    for query in (45, "heart disease"):
        with pytest.raises(DataError, match=r"cannot be reached.*the sample “heart”"):
            load_uci(query)
    with pytest.raises(DataError, match="cannot be reached") as refusal:
        load_uci("Yeast")
    assert "sample" not in str(refusal.value)


def test_a_report_credits_a_sample_but_not_a_table_with_its_title():
    iris = load_sample("iris")
    assert "Fisher" in report._about(iris.set_aside(["petal width"]))
    namesake = read_table(iris.X.assign(kind=iris.y), label="kind")
    assert report._about(dataclasses.replace(namesake, name="Iris")) == ""
