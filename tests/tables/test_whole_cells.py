"""A format reads the whole cell or does not apply, and cells that differ stay different."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subsplit import read_table
from subsplit.tables.formats.files import open_table
from subsplit.tables.matching import match


def file(cells, name="v", separator=","):
    table = pd.DataFrame({"x": np.arange(len(cells)) * 0.37 % 5, name: cells}).round(2)
    table["class"] = np.resize([*"aab"], len(cells))
    return table.to_csv(index=False, sep=separator).encode()


def column(cells, **options):
    return open_table(file(cells, **options)).frame.iloc[:, 1]


def spelt(template, *parts):
    return st.builds(template.format, *parts)


def one_of(text):
    return st.sampled_from(text.split("|"))


SMALL, LARGE = st.integers(1, 9), st.integers(1, 999)
KINDS = {
    "ids": spelt("{}{:03}", one_of("P|PT|p|S|T|D|P1D"), LARGE),
    "codes": spelt("{}{}{}", one_of("|c|C"), LARGE, one_of("|a|A|b|x|²")),
    "versions": spelt("{}.{}", st.integers(1, 2), one_of("1|2|10|11|20")),
    "grades": spelt("{}{}", one_of("1|2|3|A|B"), one_of("|+|-")),
    "amounts": spelt("${}{}", LARGE, one_of("|k|m| million| billion")),
    "power": spelt("{} {}", SMALL, one_of("mW|MW|kW|W")),
    "ranges": spelt("{}{}{}", SMALL, one_of("-|–| to |/"), st.integers(10, 19)),
    "ratings": one_of("AAA|Aaa|aaa|AA|Aa|aa|Aa1|AA1|BBB|bbb|A|a|AaBb|AABB"),
}


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=25)
@given(data=st.data())
def test_cells_that_differ_stay_different(kind, data):
    cells = data.draw(st.lists(KINDS[kind], min_size=2, max_size=6, unique=True))
    values = column(cells * 3)
    assert values.notna().all()
    assert values.nunique() == len(cells)


@given(st.lists(st.tuples(LARGE, one_of("|k|m| million|+|²|%x")), min_size=2, max_size=6))
def test_no_ending_is_dropped(parts):
    """Cells become numbers only if all end alike, so that the ending is their unit."""
    cells = [f"${number}{ending}" for number, ending in parts] * 3
    numbers, endings = zip(*parts, strict=True)
    is_unit = len(set(endings)) == 1 and endings[0] in ("", "k", "m", " million")
    assert column(cells).tolist() == (list(numbers) * 3 if is_unit else cells)


@pytest.mark.parametrize(
    "cells",
    [
        "6m|12m|1yr|2yr",
        "1d|7d|1m|3m",
        "2|3-|3|4-|4",
        "(1)|(2)|3",
        "10|10²|10³",
        "5 mM|7 mM|5 mm",
        "950000|800000|3m|4m",
        "950|800|2 million|3 million",
        "1|2|2,4|1,3|5",
        "1,2|2,4|1,2,3|4,1",
        "1.1|1.2|1.9|1.10",
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_a_column_with_two_readings_stays_text_and_says_how_to_change_that(cells, separator):
    cells = cells.split("|") * 12
    data = read_table(file(cells, separator=separator))
    assert data.X["v"].tolist() == cells
    assert any("“v”" in note and "type to number" in note for note in data.notes)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("150 pm|138 pm|77 pm", [150, 138, 77]),
        ("8 pm|8.30 pm|11 AM", [72_000, 73_800, 39_600]),
        ("5.25-|1,200.50|(3.10)", [-5.25, 1200.5, -3.1]),
        ("5 mL|1 L|7 ml", [5, 1000, 7]),
        ("3,3|2,4|1,5", [3.3, 2.4, 1.5]),
        ("1.5|1.50|1.05", [1.5, 1.5, 1.05]),
        ("1|1.0|2.5", [1, 1, 2.5]),
        ("１２|３|4", [12, 3, 4]),
    ],
)
def test_what_has_one_reading_is_read(cells, values):
    assert column(cells.split("|") * 4).tolist() == pytest.approx(values * 4)


@pytest.mark.parametrize(("cell", "value"), [("2,4", 2.4), ("3-", -3), ("1.10", 1.1)])
def test_the_type_number_settles_a_doubt(cell, value):
    data = read_table(file([cell, "1.1" if value == 1.1 else "5"] * 6), types={"v": "number"})
    assert data.X["v"][0] == value


def test_seasons_are_no_months():
    assert column(["2009-10", "2010-11"] * 3).tolist() == ["2009-10", "2010-11"] * 3
    assert column(["2009-10", "2009-11"] * 3).dt.month.tolist() == [10, 11] * 3


def test_three_ticks_in_one_column_tell_on_the_others():
    table = open_table(b"p,q\n" + b'"1,2,3","2,4"\n"1,4",1\n2,"1,3"\n' * 4)
    assert table.frame["q"].tolist() == ["2,4", "1", "1,3"] * 4


def test_ticks_beside_stored_numbers_stay_text():
    table = pd.DataFrame({"age": range(20, 80, 5), "v": ["2,4", "1", "1,3"] * 4})
    assert open_table(table).frame["v"].tolist() == table["v"].tolist()


@pytest.mark.parametrize("prefix", ["P", "PT", "# "])
def test_patients_keep_their_ids(prefix):
    ids = [f"{prefix}{1000 + n // 3}" for n in range(60)]
    table = pd.DataFrame({"patient": ids, "x": np.arange(60) / 7, "class": [*"ab"] * 30})
    assert read_table(table.to_csv(index=False).encode()).groups.tolist() == ids


@pytest.mark.parametrize(
    "codes", [["refused"], ["don't know", "not asked", "n.a"], ["ERR1"], ["0000"], ["-9 (none)"]]
)
def test_codes_for_a_gap_make_no_id_and_no_group(codes):
    numbers = np.random.default_rng(0).choice(np.arange(1000, 9000), 80, replace=False)
    data = read_table(file([*map(str, numbers), *np.resize(codes, 20)]))
    assert (list(data.X), data.groups) == (["x", "v"], None)
    assert data.X["v"].head(80).astype(int).tolist() == numbers.tolist()


def test_a_common_word_among_a_few_numbers_is_a_level():
    cells = [*map(str, range(1, 23)), *"XXXY"] * 4
    assert column(cells).tolist() == cells


def test_amounts_that_stay_text_are_no_ids():
    data = read_table(file([f"${n}{'km'[n % 2]}" for n in [*range(70), *range(30)]]))
    assert (list(data.X), data.groups) == (["x", "v"], None)


@pytest.mark.parametrize(
    "cells",
    [
        [f"{n} Mill Lane" for n in range(1, 81)],
        [f"{n}{'MF'[n % 5 // 3]}" for n in range(100, 180)],
        [*(f"{n:04}" for n in range(79)), "0012*"],
    ],
)
def test_ids_that_begin_with_a_number_are_no_amounts(cells):
    assert list(read_table(file(cells)).extra) == ["v"]


def test_a_word_among_numbered_ids_is_no_group():
    cells = [*map(str, range(500, 580)), *["refused"] * 20]
    assert read_table(file(cells, "patient id")).groups is None


@pytest.mark.parametrize(
    "years", [[1948, 1960, 1981, 2002], [1950, 1965], [2019, 2031, 2045], [1925, 1950, 1975, 1999]]
)
@pytest.mark.parametrize("style", ["4/20/{:02}", "20 Apr {:02}"])
def test_two_digit_years_keep_their_column_together(years, style):
    data = read_table(file([style.format(year % 100) for year in years] * 3))
    assert data.X["v"].dt.year.tolist() == years * 3
    assert f"“v”: read its two-digit years as {years[0]} to {years[-1]}." in data.notes


def matched(training, new):
    return match(read_table(file(training)), open_table(file(new)))


def test_new_two_digit_years_join_the_training_rows():
    X = matched(["4/20/28", "4/20/60", "4/20/81"] * 3, ["4/20/29"] * 3).X
    assert set(X["v"].dt.year) == {1929}


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        ({"Male": 30, "male ": 1, "MALE.": 20}, {"Male"}),
        ({"M": 30, "m": 1}, {"M"}),
        ({"No": 9, "no": 8}, {"No"}),
        ({"M": 30, "m": 20}, {"M", "m"}),
        ({"AA": 90, "Aa": 8, "aa": 1}, {"AA", "Aa", "aa"}),
        ({"CD4": 30, "Cd4": 1}, {"CD4", "Cd4"}),
        ({"MW": 30, "mW": 1}, {"MW", "mW"}),
    ],
)
def test_spellings_merge_only_where_they_are_plainly_one(rows, values):
    assert set(column(np.repeat(list(rows), list(rows.values())))) == values


@pytest.mark.parametrize(("known", "new"), [(["AA", "BB"], "aa"), (["1.1", "2b"], "1.10")])
def test_a_new_value_is_not_taken_for_a_known_one(known, new):
    assert matched(known * 6, [new] * 3).X["v"].tolist() == [new] * 3


def test_new_rows_are_told_only_what_changed():
    notes = matched(["20 kg", "30 kg"] * 6, ["20", "500 g", "30"]).notes
    assert [note for note in notes if "“v”" in note] == ["“v”: read “500 g” as “0.5” (kg)."]
