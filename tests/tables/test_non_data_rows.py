"""Which rows are records, and which line of its file each one is."""

import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from subsplit import read_table
from subsplit.tables.formats.files import open_table

RNG = np.random.default_rng(0)
PETS = pd.DataFrame(RNG.normal([40, 9], [5, 1], (30, 2)).round(1), columns=["height", "weight"])
PETS["kind"] = np.repeat(["cat", "dog", "fox"], 10)
NAMES = {
    "plant 0": [f"plant {n}" for n in range(1, 9)],
    "r0": [f"r{n}" for n in range(1, 9)],
    "Ann": ["Bob", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hal", "Ida"],
    "Mary Ann": ["Bob", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hal", "Ida"],
    "Max": ["Bob", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hal", "Ida"],
    "100": [*map(str, range(101, 109))],
}


def lines(*rows):
    return ("\n".join(rows) + "\n").encode()


def read(frame, **options):
    return read_table(frame.to_csv(index=False).encode(), label="kind", **options)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("rest", [",,", ",pending,pending"])
@pytest.mark.parametrize("at", [0, 8])
def test_a_first_or_last_record_may_have_only_a_name(name, rest, at):
    rows = [f"{other},{n}.5,{n % 3}.25" for n, other in enumerate(NAMES[name])]
    rows.insert(at, name + rest)
    table = open_table(lines("name,x,y", *rows))
    assert (len(table.frame), str(table.frame["name"][at])) == (9, name)
    assert table.frame["x"].isna().tolist() == [n == at for n in range(9)]


@pytest.mark.parametrize("skipped", [",cm,kg,", "unit,cm,kg,", "", "---,---,---,---", "# by Ann"])
def test_a_row_that_is_skipped_keeps_its_number(skipped):
    head, *rows = PETS.rename_axis("id").rename("p{}".format).to_csv().splitlines()
    data = read_table(lines("Pets", head, skipped, *rows[:5], "", *rows[5:], "Source: our vet"))
    assert data.X.equals(PETS[["height", "weight"]])
    assert data.extra["id"][5] == "p5"
    assert data.row_numbers.tolist() == [*range(2, 7), *range(8, 33)]


def summary(rows, statistic, word):
    return rows[["height", "weight"]].agg([statistic]).round(1).assign(kind=word)


@pytest.mark.parametrize(
    ("statistic", "word"),
    [("sum", "{} Total"), ("sum", "Subtotal"), ("sum", "Total"), ("mean", "Mean ({})")],
)
def test_subtotals_are_no_records(statistic, word):
    parts = []
    for kind, rows in PETS.groupby("kind"):
        parts += [rows, summary(rows, statistic, word.format(kind))]
    data = read(pd.concat([*parts, summary(PETS, "sum", "Grand Total")]))
    assert data.X.join(data.y).equals(PETS)
    assert data.row_numbers[[9, 10, 29]].tolist() == [10, 12, 32]


def test_statistics_at_the_foot_are_no_records():
    words = {"mean": "Mean", "std": "SD", "min": "Min", "max": "Max", "count": "n"}
    data = read(pd.concat([PETS, *(summary(PETS, *each) for each in words.items())]))
    assert data.X.join(data.y).equals(PETS)


@pytest.mark.parametrize("name", ["Total", "Subtotal", "Average", "SD", "Max", "NA", "None"])
def test_a_class_may_be_called_like_a_statistic_or_a_gap(name):
    assert read(PETS.assign(kind=["other", name] * 15)).y.value_counts()[name] == 15


def test_a_name_is_no_statistic_even_if_its_numbers_fit():
    names = [f"pet {n}" for n in range(28)] + ["Max", "an average dog"]
    table = pd.DataFrame({"name": names, "stars": [1, 5] * 14 + [5, 3], "kind": PETS["kind"]})
    assert len(read(table).y) == 30


@pytest.mark.parametrize("gap", ["N/A", "n/a", "#N/A", "#REF!", "NaN"])
def test_not_available_is_no_class(gap):
    table = PETS.assign(kind=PETS["kind"].mask(PETS.index % 9 == 0, gap))
    assert (read(table).classes, len(read(table).y)) == (["cat", "dog", "fox"], 26)
    assert gap in read(table, types={"kind": "exact"}).classes


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (
            ["Sepal,,Petal,,", "long,wide,long,wide,kind"],
            "Sepal long,Sepal wide,Petal long,Petal wide",
        ),
        (["A,,B,,kind", "2021,2022,2021,2022,"], "A 2021,A 2022,B 2021,B 2022"),
        (["A,A,B,B,", "2021,2022,2021,2022,kind"], "A 2021,A 2022,B 2021,B 2022"),
        (["A,,B,,kind", "1,2,1,2,kind"], "A 1,A 2,B 1,B 2"),
        (["a,b,c,d,kind", "2021,2021,2022,2022,"], "a,b,c,d"),
        (["A,A,B,B,kind", "x,y,x,y,"], "A x,A y,B x,B y"),
        (["age,pulse,,sugar,kind", ",rest,run,,"], "age,pulse rest,run,sugar"),
        (["A,,B,,kind", ",y,,z,"], "A,y,B,z"),
        (["Flowers, spring", ",b,c,d,kind", "---,---,---,---,---"], "column 1,b,c,d"),
        (["Flowers,,,,", "a,b,c,d,kind", "cm,cm,cm,cm,"], "a,b,c,d"),
    ],
)
def test_a_header_of_two_rows_gives_each_column_one_name(header, names):
    data = read_table(lines(*header, *(f"{n}.5,1.{n},2.{n},3.{n},{'ab'[n % 2]}" for n in range(9))))
    assert (list(data.X), data.y.name, len(data.y)) == (names.split(","), "kind", 9)


@pytest.mark.parametrize(
    "top",
    [
        ["a,a,kind", "2021,2022,x"],
        ["a,a,kind", "1.5,2.5,"],
        ["a,b,kind", "1,2,"],
        ["a,b", "2021,2022"],
    ],
)
def test_a_first_record_of_round_numbers_is_no_header(top):
    rows = [f"{n}.5,1.{n},{'xy'[n % 2]}".split(",")[: top[0].count(",") + 1] for n in range(9)]
    assert len(open_table(lines(*top, *map(",".join, rows))).frame) == 10


def test_merged_cells_hold_their_value_in_every_row():
    book, file = Workbook(), io.BytesIO()
    book.active.append([])
    for row in [list(PETS), *PETS.to_numpy().tolist()]:
        book.active.append([None, *row])
    for top in (3, 13, 23):
        book.active.merge_cells(f"D{top}:D{top + 9}")
    book.save(file)
    data = read_table(file)
    assert data.X.join(data.y).equals(PETS)
