"""Tables as people really have them. Each file or case stands for a kind of untidiness."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from subsplit import DataError, read_table
from subsplit.core import limits

UNTIDY = Path(__file__).parents[1] / "fixtures" / "untidy"
ROWS = [f"{n * 7 % 11}.5,{n * 3 % 7}.25,{'ab'[n % 2]}" for n in range(30)]


def read(*lines, **options):
    return read_table("\n".join(lines).encode(), **options)


@pytest.mark.parametrize(
    ("file", "shape", "classes", "note"),
    [
        ("first_row_gap.csv", (60, 3), ["a", "b"], "read “-” as missing"),
        ("dotted_labels.csv", (80, 1), ["hi", "lo"], "Merged “lo.”, “hi.”"),
        ("version_labels.csv", (60, 1), ["1.1", "1.10", "1.2"], ""),
        ("declared_case.arff", (60, 1), ["hId", "hed", "hid"], ""),
        ("category_case.csv", (60, 2), ["a", "b"], "into “North”, “South”"),
        ("bar_comments.data", (60, 2), ["neg", "pos"], "read as a comment"),
        ("double_tab.txt", (60, 2), [0, 1, 2], "doubled tab"),
        ("two_label_names.csv", (90, 3), ["First", "Second", "Third"], "“survived” could also"),
        ("two_label_names.csv", (90, 3), ["First", "Second", "Third"], "“pclass” alone gives"),
        ("weights.arff", (60, 1), ["p", "q"], "weights are not used"),
        ("tabs_and_comments.arff", (60, 1), ["p", "q"], ""),
        ("orange_flags.csv", (60, 2), ["a", "b"], "not features: “skip”"),
        ("packed.csv.gz", (60, 1), ["p", "q"], ""),
        ("dates.csv", (300, 2), ["early", "late"], "numbers of days: “day”"),
        ("patients.csv", (320, 5), [0, 1], "share a fold: 40 groups"),
    ],
)
def test_an_untidy_file_is_read_rightly(file, shape, classes, note):
    data = read_table(UNTIDY / file)
    assert (data.X.shape, data.classes) == (shape, classes)
    assert note in " ".join(data.notes)


def test_an_empty_column_keeps_its_position():
    assert read_table(UNTIDY / "empty_column.data", label=2).classes == ["a", "b"]


@pytest.mark.parametrize(
    ("file", "offered"),
    [("label_not_offered.csv", "default"), ("small_labelled_sheet.xlsx", "Labelled")],
)
def test_a_question_offers_every_answer(file, offered):
    with pytest.raises(DataError) as caught:
        read_table(UNTIDY / file)
    assert offered in caught.value.candidates


@pytest.mark.parametrize("header", [["x,y,class"], []])
@pytest.mark.parametrize("first", [",2.5,a", "-,2.5,a", "n.d.,n.d.,a", "<0.5,2.5,a", ",,a"])
def test_a_first_record_with_a_gap_is_data(header, first):
    data = read(*header, first, *ROWS)
    assert data.X.shape == (31, 2)
    assert np.isnan(data.X.iloc[0, 0])


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([">50K.", ">50K", "<=50K", "<=50K."], ["<=50K", ">50K"]),
        (["01", "1", "02"], ["01", "02", "1"]),
        (["1", "1.0", "2"], [1, 2]),
        (["ill", "ｉｌｌ", "ill", "well"], ["ill", "well"]),
        (["m2", "m²"], ["m2", "m²"]),
    ],
)
def test_labels_merge_only_where_they_mean_the_same(labels, classes):
    assert read("x,class", *(f"{n}.5,{y}" for n, y in enumerate(labels * 8))).classes == classes


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%a, %d %b %Y"])
def test_dates_in_any_usual_style(style):
    days = pd.date_range("2024-01-03", periods=30, freq="5D")
    data = read("day,x,y,class", *(f"{d:{style}},{row}" for d, row in zip(days, ROWS, strict=True)))
    assert data.X["day"].tolist() == days.tolist()


def test_a_column_can_be_given_a_type_in_a_file_or_a_frame():
    frame = pd.DataFrame(
        {"site": [1, 2, 3] * 8, "lead": ["<0.5", "1.5"] * 12, "class": [*"ab"] * 12}
    )
    for source in (frame, frame.to_csv(index=False).encode()):
        X = read_table(source, types={"site": "category", "lead": "number"}).X
        assert X["site"].tolist()[:3] == ["1", "2", "3"]
        assert (X["lead"].count(), X["lead"].max()) == (12, 1.5)


@pytest.mark.parametrize("style", ["%Y-%m", "%b %Y", "%B-%Y"])
def test_months_are_dates_too(style):
    days = pd.date_range("2022-01-01", periods=30, freq="MS")
    data = read("day,x,y,class", *(f"{d:{style}},{row}" for d, row in zip(days, ROWS, strict=True)))
    assert data.X["day"].tolist() == days.tolist()


@pytest.mark.parametrize("name", ["subject", "PatientID", "MRN", "sample", "case_id"])
def test_an_id_that_repeats_is_the_group(name):
    data = read(f"{name},x,y,class", *(f"{500 + n // 2},{row}" for n, row in enumerate(ROWS)))
    assert (data.groups.nunique(), list(data.X)) == (15, ["x", "y"])


def test_a_group_can_be_named_or_undone():
    assert read_table(UNTIDY / "patients.csv", group=False).groups is None
    data = read("ward,x,y,class", *(f"{n % 5},{row}" for n, row in enumerate(ROWS)), group="ward")
    assert (data.groups.nunique(), list(data.X)) == (5, ["x", "y"])


def test_leaving_a_class_out_counts_the_gaps_again():
    data = read("x,y,class", ",1,c", ",2,c", ",3,a", *ROWS).regroup({"c": None})
    assert [note for note in data.notes if "imputed" in note] == [
        "Missing, and imputed inside each fold: 1 cell."
    ]


def test_leaving_a_class_out_counts_the_groups_again():
    rows = [f"p{n // 2},{row}" for n, row in enumerate([*ROWS, *["1,2,c"] * 4])]
    data = read("subject,x,y,class", *rows)
    assert "share a fold: 17 groups" in " ".join(data.notes)
    assert "share a fold: 15 groups" in " ".join(data.regroup({"c": None}).notes)


def test_a_gzip_is_held_to_the_limit_once_unzipped(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "MB", 1)
    with pytest.raises(DataError, match="unzips to more"):
        read_table(gzip.compress(b"1,a\n" * 300_000))


def test_a_small_parquet_file_of_long_repeated_text_names_the_column():
    text = pa.DictionaryArray.from_arrays(np.arange(30_000) % 2, ["a" * 100_000, "b" * 100_000])
    file = io.BytesIO()
    pq.write_table(pa.table({"essay": text, "class": np.arange(30_000) % 2}), file)
    with pytest.raises(DataError, match="text in “essay”"):
        read_table(file)


def test_a_stray_cell_far_from_a_workbooks_table_is_named():
    book, file = Workbook(), io.BytesIO()
    for row in ["x,y,class", *ROWS]:
        book.active.append(row.split(","))
    book.active["ALL100000"] = "x"
    book.save(file)
    with pytest.raises(DataError, match="cell ALL100000"):
        read_table(file)


def test_thousands_of_genes_are_read():
    genes = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 7000)).round(2)).add_prefix("g")
    table = genes.assign(tumour=["ALL", "AML"] * 6).to_csv(index=False).encode()
    assert read_table(table).X.shape == (12, 7000)


@pytest.mark.parametrize(
    "style", ["%d %B %y", "%b %d %y", "%B %d %y", "%Y-%m-%d %I:%M %p", "%Y/%m/%d %I:%M:%S %p"]
)
def test_short_years_and_twelve_hour_clocks_are_dates_too(style):
    days = pd.date_range("2024-01-03", periods=30, freq="125h" if "%p" in style else "5D")
    data = read("day,x,y,class", *(f"{d:{style}},{row}" for d, row in zip(days, ROWS, strict=True)))
    assert data.X["day"].tolist() == days.tolist()
