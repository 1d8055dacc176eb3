"""The user's rows come back as typed, also through a saved study."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from subsplit import explore, open_study, read_table
from subsplit.core import limits
from subsplit.study import layouts
from subsplit.study.export import every_record, guard_note, to_csv
from subsplit.study.new_rows import classify
from subsplit.tables.dataset import as_if_read
from subsplit.tables.formats.files import open_table

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLE = pd.DataFrame(
    {
        "spend": [f"-${1000 + 370 * n:,}" for n in range(30)],
        "id": [f"{n:04}" for n in range(30)],
        "class": ["a", "b", "c", "a", "b", ""] * 5,
        "size": ["1.50", "NA", "-2e-05", "?", "3"] * 6,
        "sex": ["Male"] * 14 + [" male "] + ["Female"] * 15,
        "since": [f"{n}/12/21" for n in range(1, 31)],
        "vector": [f"[0.10, {n}.5,  2.0]" for n in range(30)],
    }
)
CSV = TABLE.to_csv(index=False).encode()


@pytest.fixture(autouse=True)
def no_umap(monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)


def as_text(table):
    return pd.read_csv(io.BytesIO(to_csv(table)), dtype=str, keep_default_na=False)


def returned(data):
    return as_text(every_record(data, pd.DataFrame({"ours": "x"}, data.y.index)))


def reopened(data, folder):
    explore(data, n_subclusters=1).save(folder / "study")
    return open_study(folder / "study").data


@pytest.mark.parametrize(
    "source", [CSV, TABLE.to_parquet(), TABLE.set_axis(range(90, 0, -3))], ids=range(3)
)
def test_every_cell_comes_back_in_its_place(source, tmp_path):
    data = read_table(source).regroup({"b": "a"}).set_aside(["size"])
    for each in (data, reopened(data, tmp_path)):
        table = returned(each).sort_values("id", ignore_index=True)
        assert list(table) == ["row", *TABLE, "original class", "merged class", "ours"]
        assert table[list(TABLE)].equals(TABLE)
        assert table["merged class"].tolist()[:3] == ["a", "a", "c"]


def test_a_sheets_whole_numbers_gain_no_decimal():
    TABLE.assign(spend=[7, 15380, 7] * 10).to_excel(file := io.BytesIO(), index=False)
    assert returned(read_table(file))["spend"].tolist() == ["7", "15380", "7"] * 10


def test_stored_numbers_keep_their_order_of_columns(tmp_path):
    table = pd.DataFrame({"class": [0, 1] * 6, "x": np.arange(12) / 4})
    assert returned(reopened(read_table(table), tmp_path))[list(table)].equals(table.astype("str"))


def test_rows_with_text_for_an_index_keep_their_cells():
    data = as_if_read(read_table(TABLE.set_axis(TABLE["id"].tolist())).take(np.array([4, 1, 2])))
    assert returned(data)["spend"].tolist() == TABLE["spend"][[4, 1, 2]].tolist()


def test_new_rows_keep_their_cells_and_their_header():
    new = TABLE.iloc[:, ::-1].rename(columns={"spend": "Spend"})
    study = explore(read_table(CSV), n_subclusters=1, n_versions=1)
    table = as_text(classify(study, open_table(new.to_csv(index=False).encode())).table())
    assert table.iloc[:, 1:8].equals(new)


def test_a_new_row_with_only_an_id_gets_no_class():
    study = explore(read_table(b"x,class\n" + b"1.5,0\n7.5,1\n" * 9), n_subclusters=1)
    classified = classify(study, open_table(b"id,x\nA1,7.5\nA2,\nA3,1.5\n"))
    table = as_text(classified.table())
    assert table["predicted class"].tolist() == ["1", "", "0"]
    assert table.loc[1, ["certainty", "subclass name", "vote 1"]].tolist() == [""] * 3
    assert table["why no class"].tolist() == ["", "every feature is missing", ""]
    assert "No class for 1 row in which every feature is missing." in classified.matched.notes


def test_the_guard_says_what_it_changed():
    table = pd.DataFrame({"=a": ["=1+1", "\xa0@b", "-1+1"], "b": ["-$5", "-1e-05", "+3%"]})
    assert as_text(table).to_dict("list") == {
        "'=a": ["'=1+1", "'\xa0@b", "'-1+1"],
        "b": table["b"].tolist(),
    }
    assert guard_note(table).endswith("4 cells, in “the header”, “=a”.")
    assert guard_note(table[["b"]]) == ""


def test_vectors_that_open_can_be_saved_and_are_stored_once(tmp_path, monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(1200, 160)).astype("float32")
    content = pd.DataFrame({"vector": list(vectors), "class": [*"ab"] * 600}).to_parquet()
    monkeypatch.setitem(limits.LIMITS, "MB", 3)
    monkeypatch.setattr(limits, "MEGABYTE", 500_000)
    data = read_table(content)
    again = reopened(data, tmp_path)
    assert np.array_equal(again.X, vectors)
    assert returned(again)["vector"][7] == str(vectors[7].tolist())
    assert zipfile.ZipFile(tmp_path / "study").getinfo("typed.parquet").file_size < 10_000


def test_format_2_gives_back_what_it_stored_and_reads_its_units():
    study = open_study(FIXTURES / "format-2.subsplit")
    assert returned(study.data).iloc[0].tolist() == ["1", "C0", "1000", "100", "a", "x"]
    new = open_table(b"spend,pressure\n$5,120 mmHg\n$6,130 mmHg\n")
    assert classify(study, new).matched.X["pressure"].tolist() == [120, 130]
