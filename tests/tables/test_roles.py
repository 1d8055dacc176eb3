"""What the columns mean, and tables from UCI."""

import numpy as np
import pandas as pd
import pytest

from subsplit import DataError, load_sample, read_table

RNG = np.random.default_rng(0)
A, B = RNG.normal(size=(2, 60)).round(3)
TWO, THREE = np.resize(["yes", "no"], 60), np.resize([1, 2, 3], 60)


def read(header=True, label=None, ignore=None, **columns):
    text = pd.DataFrame(columns).to_csv(index=False, header=header)
    return read_table(text.encode(), label=label, ignore=ignore)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "ids",
    [
        np.arange(1, 61),
        RNG.permutation(60),
        [f"P{n}X" for n in range(60)],
        [f"{n:04}" for n in range(60)],
        np.sort(RNG.choice(10**6, 60, replace=False)),
    ],
    ids=["counting", "shuffled", "names", "padded", "serial"],
)
def test_an_id_is_set_aside_and_the_class_need_not_be_last(ids, header):
    data = read(header, tag=ids, group=TWO, a=A, b=B)
    assert (data.extra.iloc[:, 0].tolist(), data.y.tolist(), data.X.shape) == (
        list(ids),
        list(TWO),
        (60, 2),
    )
    assert any("Set aside" in note for note in data.notes)


def test_a_measurement_that_never_repeats_is_not_an_id():
    area = RNG.choice(np.arange(40_000, 90_000), 60, replace=False)
    assert list(read(area=area, a=A, kind=TWO).X) == ["area", "a"]


def test_guesses_can_be_overruled_by_name_or_position():
    data = read(label=1, ignore=["b"], id=np.arange(60), grade=THREE, a=A, b=B, target=TWO)
    assert (data.y.name, list(data.X), list(data.extra)) == ("grade", ["id", "a", "target"], ["b"])
    with pytest.raises(DataError, match="no column “grad”"):
        read(label="grad", grade=THREE, a=A)


def test_one_column_to_set_aside_needs_no_list():
    assert list(read(ignore=0, a=A, b=B, target=TWO).X) == ["b"]


def test_classes_coded_as_numbers_first_or_last():
    for data in (read(False, k=THREE, a=A, b=(B * 500).round()), read(False, a=A, b=B, k=THREE)):
        assert data.classes == [1, 2, 3]


@pytest.mark.parametrize(
    "columns",
    [
        dict(a=A, p=TWO, q=TWO[::-1]),
        dict(p=TWO, a=A, q=THREE),
        dict(p=THREE, a=A, q=THREE[::-1]),
        dict(a=A, p=TWO, b=B, q=TWO),
    ],
)
def test_two_possible_labels_are_asked_about(columns):
    with pytest.raises(DataError, match="“p”, “q”") as raised:
        read(**columns)
    assert raised.value.candidates == ["p", "q"]


@pytest.mark.parametrize("name", ["class", "Species"])
def test_numbered_classes_are_no_ids_if_they_are_named_as_the_label(name):
    data = read(a=A, **{name: [f"c{n % 25}" for n in range(60)]})
    assert (data.y.name, len(data.classes), data.groups) == (name, 25, None)


def test_a_class_may_be_called_none_or_na():
    assert read(a=A, kind=np.resize(["None", "NA", "null"], 60)).classes == ["NA", "None", "null"]


def test_na_is_missing_among_text_when_it_is_among_numbers():
    data = read(a=["NA", *A[1:]], label="kind", kind=[*TWO[:-1], "NA"])
    assert (data.classes, data.X["a"].isna().sum()) == (["no", "yes"], 1)


@pytest.mark.parametrize("others", [["EU", "AS"], ["EMEA", "APAC"], ["EU"], ["Europe", "Asia"]])
def test_na_like_the_other_values_is_real_even_if_it_is_missing_among_numbers(others):
    regions = np.resize(["NA", *others], 60)
    data = read(a=["NA", *A[1:]], origin=regions[::-1], label="region", region=regions)
    assert (data.y.tolist(), data.X["origin"].tolist()) == (list(regions), list(regions[::-1]))
    assert data.X["a"].isna().sum() == 1


@pytest.mark.parametrize("classes", [["FALSE", "TRUE"], ["NO", "YES"]])
def test_na_among_answers_is_missing_with_a_way_back(classes):
    data = read(a=["NA", *A[1:]], label="kind", kind=np.resize(["NA", *classes], 60))
    assert data.classes == classes
    assert "The type “exact” keeps it" in " ".join(data.notes)


@pytest.mark.parametrize("others", [["female", "male"], ["Asia", "North America"]])
def test_a_rare_na_that_names_no_region_is_missing_as_it_is_among_numbers(others):
    data = read(a=["NA", *A[1:]], label="kind", kind=["NA", "NA", *np.resize(others, 58)])
    assert data.classes == others


@pytest.mark.parametrize("others", [["EU", "AS"], ["Europe", "Asia"]])
def test_a_rare_na_among_regions_is_a_class_and_a_group(others):
    sites = ["NA", "NA", *np.resize(others, 58)]
    table = pd.DataFrame({"a": ["NA", *A[1:]], "site": sites, "kind": sites[::-1]})
    data = read_table(table.to_csv(index=False).encode(), label="kind", group="site")
    assert (data.groups.tolist(), data.y.tolist()) == (sites, sites[::-1])


def test_labels_that_differ_in_case_or_spaces_merge_with_a_note():
    data = read(a=A, kind=np.resize(["yes", "yes ", "Yes", "yes", "no", "no"], 60))
    assert data.classes == ["no", "yes"]
    assert sum(note.startswith("Merged") for note in data.notes) == 2


def test_rows_without_a_label_are_left_out_and_counted():
    data = read(label="kind", a=A, kind=["", "?", *TWO[2:]])
    assert (len(data.y), data.y.index[0]) == (58, 2)
    assert "Left out 2 rows without a label." in data.notes


@pytest.mark.parametrize("label", ["target", None])
def test_a_continuous_label_is_explained(label):
    with pytest.raises(DataError, match="“target” is continuous"):
        read(label=label, kind=TWO, target=B)


def test_few_numbers_and_a_word_are_categories():
    data = read(doors=np.resize(["2", "3", "4", "5more"], 60), a=[*A[:-1], "lost"], target=TWO)
    assert (data.X["doors"].nunique(), data.X["a"].isna().sum()) == (4, 1)


def test_leaving_out_and_merging_classes():
    vehicle = load_sample("vehicle")
    cars = vehicle.regroup({"opel": "car", "saab": "car", "bus": None})
    assert cars.y.value_counts().to_dict() == {"car": 429, "van": 199}
    assert cars.extra["original vehicle"].equals(vehicle.y[cars.y.index])
    with pytest.raises(DataError, match="fewer than two"):
        cars.regroup({"van": "car"})


@pytest.mark.parametrize(
    "role, words",
    [({"label": ["b"]}, "no column"), ({"image": 3}, "a height"), ({"embedding": True}, "names")],
)
def test_a_role_of_the_wrong_type_is_refused_in_words(role, words):
    with pytest.raises(DataError, match=words):
        read_table(b"a,b,label\n1.5,2,x\n2.5,1,x\n3.5,7,y\n4.5,5,y\n", **role)
