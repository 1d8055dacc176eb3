"""What comes back: every row, and new rows with their classes."""

import io

import numpy as np
import pandas as pd

from subsplit import explore, load_sample, read_table
from subsplit.study import layouts
from subsplit.study.export import rows_table, to_csv
from subsplit.study.new_rows import classify
from subsplit.tables.formats.files import open_table

IDS = ["2003A", "0951", "1.10", "1234567890123456789", *map(str, range(3000, 3036))]
X = np.random.default_rng(0).normal(size=40).round(3)


def as_text(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, encoding="utf-8-sig")


def flagged():
    """A study from a workbook, in which a TRUE/FALSE column decides the class."""
    file, flag = io.BytesIO(), np.arange(40) % 2 == 0
    table = {"flag": flag, "x": X, "town": ["Bonn", "Bonn", "Ulm", "Ulm"] * 10}
    pd.DataFrame(table | {"label": np.where(flag, "yes", "no")}).to_excel(file, index=False)
    return explore(read_table(file), n_subclusters=2, n_versions=2)


def test_every_row_can_be_pasted_beside_the_file():
    labels = ["", *"abc" * 13]
    lines = ["id,x,class", *(",".join(map(str, row)) for row in zip(IDS, X, labels, strict=True))]
    lines.insert(9, "")
    data = read_table("\n".join(lines).encode()).regroup({"c": None})
    study = explore(data, n_subclusters=2, n_versions=2, folds=2).rename("a 1", "=mine")
    table = as_text(to_csv(rows_table(study, layouts.pca_layout(study))))
    assert table["id"].tolist() == [*IDS[:8], "", *IDS[8:]]
    assert table["row"].tolist() == [str(n) if n != 9 else "" for n in range(1, 42)]
    assert table["class"].tolist() == [*labels[:8], "", *labels[8:]]
    has_results = table["class"].isin(["a", "b"])
    assert (table["held-out class"] != "").equals(has_results)
    assert table["subclass name"][has_results].str.lstrip("'").tolist() == study.labels.tolist()
    assert "'=mine" in set(table["subclass name"])
    assert set(table["subclass in version 1"]) == {"", "a · 1", "a · 2", "b · 1", "b · 2"}


def test_new_rows_match_flags_and_case_and_name_what_is_unseen():
    rows = ["id,Flag,x,town", "0951,TRUE,0.5,bonn", "1.10,false,oops,Kiel", "7A,True,0.1,Kiel"]
    classified = classify(flagged(), open_table("\n".join(rows).encode()))
    table, notes = as_text(to_csv(classified.table())), " ".join(classified.matched.notes)
    assert table["predicted class"].tolist() == ["yes", "no", "yes"]
    assert table["id"].tolist() == classified.summary(5)["id"].tolist() == ["0951", "1.10", "7A"]
    assert "“Kiel” (2" in notes
    assert "“oops”" in notes


def test_shared_results_hold_neither_ids_nor_names():
    first = flagged()
    usual = [f"label = yes, subclass {number}" for number in (1, 2)]
    second = first.rename(usual[0], "one").rename(usual[1], "two")
    for study, number, names in (
        (second, 10**18 + 1, ["one", "two"]),
        (first, 10**18 + 2, usual),
    ):
        new = open_table(f"id,flag,x,town\n{number},TRUE,0.5,Ulm\n".encode())
        row = as_text(to_csv(classify(study, new).table())).iloc[0]
        assert row["id"] == str(number)
        assert row["subclass name"] in names


def test_a_new_rows_two_subclass_columns_name_the_same_one():
    data = load_sample("haberman")
    table = classify(explore(data, view=2), open_table(data.X)).table()
    assert table["subclass"].str.replace(" ·", "").equals(table["subclass name"])
    assert set(table["subclass from version"]) == {2}
    assert table["subclass"].nunique() == 6


def test_new_rows_line_up_with_their_file_and_show_their_id():
    head = "a,b,c,patient id,flag,x,town"
    rows = [f"p,q,r,{500 + n},TRUE,0.{n},Ulm" for n in range(4)]
    new = "\n".join([head, ",,,,,cm,", *rows[:2], "", *rows[2:]])
    classified = classify(flagged(), open_table(new.encode()))
    table = as_text(to_csv(classified.table()))
    assert table["row"].tolist() == ["", "2", "3", "", "5", "6"]
    assert table["patient id"].tolist() == ["", "500", "501", "", "502", "503"]
    assert classified.summary(3).iloc[:, :2].to_numpy().tolist() == [[2, 500], [3, 501], [5, 502]]
