import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cluster import KMeans

from subsplit import DataError, explore, open_study, plots, read_table
from subsplit.audit.slices import means_in_slices
from subsplit.cli import main
from subsplit.plots import report
from subsplit.study import layouts

RNG = np.random.default_rng(0)
CLOUD = pd.DataFrame(RNG.normal(size=(400, 3)).round(3), columns=list("abc"))
SEGMENTS = KMeans(4, random_state=0).fit_predict(CLOUD)
CHURNS = RNG.random(400) < np.array([0.09, 0.4, 0.12, 0.58])[SEGMENTS]
TABLE = CLOUD.assign(segment=np.array([*"ABCD"])[SEGMENTS], churn=np.where(CHURNS, "Yes", "No"))


def study_of(table=TABLE, outcome="churn", **roles):
    return explore(read_table(table, clustering="segment", outcome=outcome, **roles))


def test_a_rate_is_of_the_rarer_value_with_an_exact_interval():
    study = study_of()
    assert list(study.data.X) == list("abc")
    assert list(study.outcomes) == ["rows", "value", "low", "high"]
    for at, line in enumerate(study.outcomes.itertuples()):
        own = CHURNS[at == SEGMENTS]
        exact = stats.binomtest(own.sum(), len(own)).proportion_ci(1 - 0.05 / 4)
        assert line[1:] == pytest.approx((len(own), own.mean(), *exact))
    stayed = study_of(outcome_value="no").outcomes["value"]
    assert stayed.to_numpy() == pytest.approx(1 - study.outcomes["value"])


def test_a_mean_is_of_the_amounts_as_read_without_gaps_or_noise():
    spend = (1200 + 100 * CLOUD["a"]).round(2)
    table = TABLE.assign(spend=spend.map("${:,.2f}".format))
    table.loc[:9, "spend"] = None
    table.loc[10:19, "segment"] = "-1"
    found = study_of(table.to_csv(index=False).encode(), "spend").outcomes
    assert list(found.index) == list("ABCD")
    own = spend[20:][SEGMENTS[20:] == 0]
    interval = stats.ttest_1samp(own, 0).confidence_interval(1 - 0.05 / 4)
    assert found.loc["A"].tolist() == pytest.approx([len(own), own.mean(), *interval])


@pytest.mark.parametrize("outcome", ["churn", "c"])
def test_a_patient_counts_once(outcome):
    once = study_of(outcome=outcome).outcomes
    visits = pd.concat([TABLE.assign(patient=range(400))] * 4, ignore_index=True)
    visits["a"] += np.random.default_rng(1).normal(size=1600)
    often = study_of(visits, outcome, group="patient").outcomes
    assert np.allclose(often[["low", "high"]], once[["low", "high"]], atol=0.01)


@pytest.mark.parametrize("is_rate", [True, False])
def test_a_random_outcome_seldom_differs_even_with_a_long_tail(is_rate):
    rng = np.random.default_rng(0)
    slices = np.repeat(range(6), [10, 20, 40, 40, 100, 300])
    alarms = 0
    for _ in range(100):
        values = (rng.random(510) < 0.05) * (1.0 if is_rate else rng.lognormal(size=510))
        found = means_in_slices(values, slices, np.arange(510), is_rate)
        alarms += found["low"].max() > found["high"].min()
    assert alarms <= 5


def test_slices_that_differ_in_the_outcome_are_not_called_useless():
    words = study_of().check().in_words
    assert words.headline == "No boundary parts the 4 clusters, but they differ in “churn”."
    assert words.tone == "unclear"
    words = study_of(TABLE.assign(churn=["Yes", "No", "No", "No"] * 100)).check().in_words
    assert (words.headline, words.tone) == ("No boundary parts the 4 clusters.", "bad")


def test_the_outcome_follows_edits_into_the_file_the_report_and_the_command(tmp_path, capsys):
    study = study_of(outcome_value="No", map_columns=("a", "b")).merge(["A", "C"]).rename("A", "ok")
    study.save(path := tmp_path / "segments.subsplit")
    opened = open_study(path)
    pd.testing.assert_frame_equal(opened.outcomes, study.outcomes)
    names = [text.split(":")[0] for text in plots.outcomes_chart(opened).layout.yaxis.ticktext]
    assert names == ["ok", "B", "D"]
    page = report.render(opened, layouts.best_layout(opened))
    assert "They differ clearly in “churn”." in page
    assert "Map: your own, from a and b" in page
    assert "get their own cluster back" in page
    assert main(["check", str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["outcomes"]
    assert [line["value"] for line in printed] == pytest.approx(study.outcomes["value"].tolist())


@pytest.mark.parametrize(
    ("roles", "words"),
    [
        (dict(label="churn", outcome="churn"), "is the label"),
        (dict(label=False, outcome="churn", outcome_value="maybe"), "has no value “maybe”"),
        (dict(label=False, outcome="same"), "the same in every row"),
        (dict(label=False, outcome_value="Yes"), "Name the outcome"),
    ],
)
def test_what_is_no_outcome_is_refused(roles, words):
    with pytest.raises(DataError, match=words):
        read_table(TABLE.assign(same=1), **roles)


def test_a_description_gives_one_of_the_columns_that_say_the_same():
    service = np.where(SEGMENTS == 0, "No internet", np.where(CHURNS, "Yes", "No"))
    table = TABLE.assign(**dict.fromkeys(["tv", "backup", "films"], service))
    features = study_of(table).profile(0).distinct_effects["feature"].tolist()
    assert [name for name in features if "internet" in name] == ["tv = No internet"]
    assert {"a", "b", "c"} < set(features)
