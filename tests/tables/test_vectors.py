"""Columns of vectors, and the other columns of a table of texts."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from subsplit import DataError, read_table
from subsplit.tables.formats.files import open_table
from subsplit.tables.matching import match
from topics import tickets

AXES = tuple(f"vector[{at}]" for at in range(12))
PRINTERS = {
    "list": lambda vector: str(vector.tolist()),
    "numpy": str,
    "repr": repr,
    "numpy scalars": lambda vector: str(list(vector)),
    "json": lambda vector: json.dumps(vector.tolist(), separators=(",", ":")),
    "tuple": lambda vector: str(tuple(vector.tolist())),
    "postgres": lambda vector: "{" + ",".join(map(str, vector)) + "}",
}
SOURCES = {
    "frame": lambda table: table,
    "parquet": lambda table: table.to_parquet(),
    "csv": lambda table: table.to_csv(index=False).encode(),
}


def spoilt(row, vector):
    table = tickets()
    table.at[row - 1, "vector"] = vector
    return table


@pytest.mark.parametrize("source", SOURCES)
def test_every_role_is_guessed(source):
    data = read_table(SOURCES[source](tickets()))
    assert (data.y.name, data.text, data.predictions) == ("queue", "text", "model_pred")
    assert data.embedding == tuple(data.X) == AXES
    assert np.allclose(data.X, np.stack(tickets()["vector"]))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("printer", PRINTERS)
def test_printed_vectors(printer, separator):
    table = tickets(n_rows=12, n_axes=300)
    printed = table.assign(vector=table["vector"].map(PRINTERS[printer]))
    data = read_table(printed.to_csv(index=False, sep=separator).encode())
    assert np.allclose(data.X, np.stack(table["vector"]))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("row", [1, 77])
def test_a_vector_of_another_length_is_named(source, row):
    with pytest.raises(DataError, match=f"row {row} of “vector” has 11 numbers.* have 12"):
        read_table(SOURCES[source](spoilt(row, np.full(11, 0.5))))


def test_vectors_printed_with_dots_are_named():
    with pytest.raises(DataError, match=r"row 1 of “vector” was printed with “\.\.\.”"):
        read_table(SOURCES["csv"](tickets(n_axes=1536)))
    with pytest.raises(DataError, match=r"row 50 of “vector” was printed with"):
        read_table(spoilt(50, "[0.1, 0.2, ...]"))


def test_a_word_among_vectors_is_named():
    with pytest.raises(DataError, match="row 3 is not a list of numbers"):
        read_table(spoilt(3, "timeout"))


@pytest.mark.parametrize("source", SOURCES)
def test_a_missing_vector_is_missing_cells(source):
    data = read_table(SOURCES[source](spoilt(2, None)))
    assert data.X.isna().sum(axis=1).tolist()[:3] == [0, 12, 0]


def test_faulty_vectors_can_be_set_aside():
    table = spoilt(3, np.ones(2)).assign(size=np.arange(120) / 7)
    data = read_table(table, ignore=["text", "vector"])
    assert (list(data.X), data.embedding) == (["size"], ())
    assert data.extra["vector"][2] == "[1.0, 1.0]"


def test_the_longest_vectors_are_the_embedding():
    table = tickets().assign(umap=[[0.5, 1.5]] * 120, tags=[["a", "b"], ["c"]] * 60)
    data = read_table(table, label="queue")
    assert data.embedding == AXES
    assert {"umap", "tags"} <= set(data.extra)


@pytest.mark.parametrize("source", ["frame", "parquet"])
@pytest.mark.parametrize(
    "cell",
    [
        lambda n: ["red", "new"][: n % 3],
        lambda n: {"site": f"site {n // 2}", "links": [str(n // 2)]},
        lambda n: [{"word": "a"}],
        lambda n: list(range(20 + n % 7)),
    ],
)
def test_lists_and_records_are_set_aside(source, cell):
    data = read_table(SOURCES[source](tickets().assign(more=list(map(cell, range(120))))))
    assert (tuple(data.X), data.groups, data.text) == (AXES, None, "text")
    assert "more" in data.extra


def test_a_parquet_map_is_set_aside():
    kind = pd.ArrowDtype(pa.map_(pa.string(), pa.string()))
    table = tickets().assign(more=pd.array([[("site", "x")]] * 120, dtype=kind))
    assert tuple(read_table(table.to_parquet()).X) == AXES


@pytest.mark.parametrize("name", [None, "position"])
def test_a_stored_index_is_no_feature(name):
    table = tickets(n_rows=300).sample(120, random_state=0).rename_axis(name)
    assert tuple(read_table(table.to_parquet()).X) == AXES


def test_age_bands_stay_categories():
    table = pd.DataFrame({"age": ["[18, 25]", "(25.5, 40]"] * 5, "label": [0, 0, 1, 1, 1] * 2})
    assert read_table(table).X["age"].nunique() == 2


def test_the_role_can_be_refused_or_given_and_is_in_the_digest():
    plain = read_table(tickets(), embedding=False)
    assert plain.embedding == ()
    assert plain.with_roles(embedding="vector").digest == read_table(tickets()).digest
    assert plain.digest != read_table(tickets()).digest
    numbered = plain.records().rename(columns=lambda name: name.replace("vector[", "e").strip("]"))
    assert len(read_table(numbered, label="queue", embedding="e*").embedding) == 12


@pytest.mark.parametrize("source", SOURCES)
def test_new_rows_match(source):
    data = read_table(tickets())
    new = open_table(SOURCES[source](tickets()[["text", "vector"]].head(5)))
    assert np.allclose(match(data, new).X, data.X.head(5))


@pytest.mark.parametrize("n_axes", [11, 13])
def test_new_vectors_of_another_length_are_refused(n_axes):
    with pytest.raises(DataError, match=f"has {n_axes} numbers, where the others have 12"):
        match(read_table(tickets()), open_table(tickets(n_axes=n_axes)))


def test_new_rows_without_vectors_are_told_so():
    with pytest.raises(DataError, match=r"The new rows lack “vector”\.$"):
        match(read_table(tickets()), open_table(tickets().drop(columns="vector")))


def test_texts_without_vectors_are_told_how_to_add_them():
    table = tickets().drop(columns="vector")
    with pytest.raises(DataError, match="To find topics in “text”, subsplit needs a column"):
        read_table(table)
    assert "To find topics in “text”" in " ".join(read_table(table.assign(size=0.5)).notes)


@pytest.mark.parametrize("name", ["prediction", "y_pred", "predictedLabel", "y_hat"])
def test_predictions_are_neither_the_label_nor_a_feature(name):
    table = tickets().rename(columns={"model_pred": name})
    data = read_table(table)
    assert (data.y.name, data.predictions) == ("queue", name)
    assert name in read_table(table, label="queue", predictions=False).X


def test_a_predicted_measurement_stays_a_feature():
    data = read_table(tickets().assign(predicted_weight=np.arange(120) / 7))
    assert (data.predictions, list(data.readable)) == ("model_pred", ["predicted_weight"])


def test_a_label_that_is_named_like_predictions():
    data = read_table(tickets(), label="model_pred")
    assert (data.y.name, data.predictions) == ("model_pred", None)


def test_a_table_of_nothing_but_vectors():
    assert read_table(tickets()[["vector"]], label=False).embedding == AXES


def test_short_texts_beside_vectors_are_still_the_text():
    data = read_table(tickets().assign(text=["refund", "invoice", "parcel", "courier"] * 30))
    assert (data.text, tuple(data.X)) == ("text", AXES)


def test_parquet_with_arrows_lists_and_an_index():
    table = tickets().set_axis([f"T{at}" for at in range(120)])
    kind = pd.ArrowDtype(pa.list_(pa.float32(), 12))
    table["vector"] = pd.array([vector.tolist() for vector in table["vector"]], dtype=kind)
    assert tuple(read_table(table.to_parquet()).X) == AXES


def test_negative_amounts_in_brackets_are_no_vectors():
    data = read_table(b"profit,class\n(1.25),a\n(2.50),b\n(3.75),a\n(4.10),b\n0.30,a\n")
    assert data.X["profit"].tolist() == [-1.25, -2.5, -3.75, -4.1, 0.3]
