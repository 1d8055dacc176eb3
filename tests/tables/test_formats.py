"""A column has one format: in the training file, in new rows, and in a saved study."""

import datetime
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook, load_workbook

from subsplit import DataError, explore, open_study, read_table
from subsplit.study import layouts
from subsplit.tables.formats.files import open_table
from subsplit.tables.matching import match

NAN = np.nan
THREE_DECIMALS = [f"{1 + n % 8}.{101 + 7 * n}" for n in range(40)]
PERCENTS = [20 + n for n in range(40)]


def csv(separator=",", **columns):
    table = pd.DataFrame(columns)
    table["class"] = np.resize(["a", "b"], len(table))
    return table.to_csv(index=False, sep=separator).encode()


def sheet(cells, shown="General", name="n"):
    book, file = Workbook(), io.BytesIO()
    book.active.append([name, "class"])
    for at, cell in enumerate(cells):
        book.active.append([cell, "ab"[at % 2]])
        book.active.cell(at + 2, 1).number_format = shown
    book.save(file)
    return file.getvalue()


def matched(training, new):
    data = read_table(training, label="class")
    new = new.encode() if isinstance(new, str) else new
    return match(data, open_table(new, header=frozenset(data.X)))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("odd_in", ["weight", "count"])
def test_one_decimal_comma_changes_no_other_cell(separator, odd_in):
    columns = dict(weight=[*THREE_DECIMALS], ph=THREE_DECIMALS, count=[*"12345678"] * 5)
    columns[odd_in][8] = "2,5"
    data = read_table(csv(separator, **columns), label="class")
    assert data.X.to_dict("list") == {
        name: [float(cell.replace(",", ".")) for cell in cells] for name, cells in columns.items()
    }
    assert f"“{odd_in}”: read “2,5” as “2.5”." in data.notes


@pytest.mark.parametrize("is_workbook", [True, False])
def test_numbers_typed_as_text_have_one_decimal_mark(is_workbook):
    table = pd.DataFrame({"price": ["1,5", "2,25", 1.234] * 4, "sales": THREE_DECIMALS[:12]})
    file = io.BytesIO()
    table["label"] = [*"ab"] * 6
    table.to_excel(file, index=False)
    assert read_table(file if is_workbook else table).X.head(3).to_numpy().tolist() == [
        [1.5, 1101],
        [2.25, 2108],
        [1.234, 3115],
    ]


def test_points_part_thousands_beside_hundreds_in_a_file_with_semicolons():
    assert read_table(csv(";", n=["950", "1.200"] * 4)).X["n"].tolist() == [950, 1200] * 4


def test_one_decimal_point_changes_no_other_cell():
    X = read_table(csv(";", price=["1,5", "2,25"] * 20, sales=["2.5", *THREE_DECIMALS[1:]])).X
    assert X["sales"].tolist()[:3] == [2.5, 2108, 3115]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["8.5 kg", "9kg", "900 g", "7 KG"], [8.5, 9, 0.9, 7]),
        (["1 day", "2 days", "3 days", "1 week"], [1, 2, 3, 7]),
        (["5.1 mmol/L", "4 mmol/L", "n.d.", "6 mmol/L"], [5.1, 4, NAN, 6]),
        (["21.5 °C", "-3°C", "0 °C", "4 °C"], [21.5, -3, 0, 4]),
        (["($5.00)", "$1,200.50", "$3", "$4"], [-5, 1200.5, 3, 4]),
        (["1'200.5", "1,23,456", "1 000", "4"], [1200.5, 123456, 1000, 4]),
        (["0:20:34", "1 days 00:00:01", "1h 30m", "PT2M"], [1234, 86401, 5400, 120]),
        (["1 hour 2 minutes", "2h15", "3 min 4 s", "1d 2h"], [3720, 8100, 184, 93600]),
        (["45m", "1h 30m", "1h 5m", "2h 1m"], [2700, 5400, 3900, 7260]),
        (["220V", "110V", "12 V", "5V"], [220, 110, 12, 5]),
        (["59:30", "1:02:10", "1:05:00", "58:00.5"], [3570, 3730, 3900, 3480.5]),
        (["08:30", "8:30 PM", "12:15 am", "23:00"], [30600, 73800, 900, 82800]),
        (["120 mmHg", "130", "125 mmHg", "110"], [120, 130, 125, 110]),
        (["40%", "0.35", "45%", "50%"], [40, 35, 45, 50]),
        (["40%", "35", "45%", "50"], [40, 35, 45, 50]),
        (["40%", "0.35", "0.45", "0.5"], [0.4, 0.35, 0.45, 0.5]),
    ],
)
def test_quantities_are_numbers_on_one_scale(cells, values):
    assert read_table(csv(n=cells * 2)).X["n"].tolist() == pytest.approx(values * 2, nan_ok=True)


@pytest.mark.parametrize("cells", ["1 2 2a 3a", "1st 2nd 3rd 4th", "12A 13A 14A 15A", "1 2 3 4+"])
def test_a_number_with_a_tag_is_no_quantity(cells):
    assert read_table(csv(n=cells.split() * 3)).X["n"].tolist() == cells.split() * 3


def test_one_word_among_ratings_is_a_gap():
    X = read_table(csv(n=["pending", *"12345" * 2])).X
    assert X["n"].tolist() == pytest.approx([NAN, *[1, 2, 3, 4, 5] * 2], nan_ok=True)


@pytest.mark.parametrize("shown", ["0%", "General"])
def test_a_workbooks_percentages_have_one_scale(shown):
    cells = [f"{n}%" if n % 4 == 0 else n / 100 for n in PERCENTS]
    assert read_table(sheet(cells, shown)).X["n"].tolist() == [n / 100 for n in PERCENTS]


MINUTES = np.random.default_rng(0).choice(np.arange(480, 1080), 60).tolist()
COUNTS = np.random.default_rng(0).integers(4000, 5000, 60).tolist()


@pytest.mark.parametrize(
    ("source", "values"),
    [
        (csv(n=[f"{m // 60:02}:{m % 60:02}" for m in MINUTES]), 60 * np.array(MINUTES)),
        (sheet([datetime.time(*divmod(m, 60)) for m in MINUTES], "h:mm"), 60 * np.array(MINUTES)),
        (sheet([datetime.timedelta(seconds=n) for n in COUNTS], "[h]:mm:ss"), COUNTS),
        (pd.DataFrame({"n": pd.to_timedelta(COUNTS, "s"), "class": [*"ab"] * 30}), COUNTS),
        (csv(n=[f"{n} kg" for n in COUNTS]), COUNTS),
        (csv(**{"white cell number": COUNTS}), COUNTS),
        (csv(**{"quality index": COUNTS}), COUNTS),
    ],
    ids=["clock", "Excel time", "Excel duration", "timedelta", "unit", "number", "index"],
)
def test_a_measurement_is_neither_an_id_nor_the_group(source, values):
    data = read_table(source)
    assert (data.X.iloc[:, 0].tolist(), data.groups) == (list(values), None)


def test_an_id_that_repeats_only_by_chance_is_no_group():
    assert len(set(COUNTS)) < len(COUNTS)
    data = read_table(csv(x=np.arange(60) / 7, **{"ticket number": COUNTS}))
    assert (list(data.extra), data.groups) == (["ticket number"], None)


LONG = [12345678901234567 + n % 5 for n in range(20)]


@pytest.mark.parametrize(
    ("source", "typed"),
    [
        (csv(n=["01234", "90210", "10115", "80331"] * 5), ["01234", "90210"]),
        (sheet([1234, 90210] * 10, "00000"), ["01234", "90210"]),
        (csv(n=[*map(str, LONG[:-1]), ""]), [*map(str, LONG[:2])]),
        (csv(n=[f"{n}000000" for n in LONG]), [f"{n}000000" for n in LONG[:2]]),
        (sheet([4006381333931, 4006381333932, None] * 4), ["4006381333931", "4006381333932"]),
        (pd.DataFrame({"n": LONG, "class": [*"ab"] * 10}), [*map(str, LONG[:2])]),
        (
            pd.DataFrame({"n": [*LONG[:-1], None], "class": [*"ab"] * 10}, dtype=object),
            [*map(str, LONG[:2])],
        ),
    ],
    ids=["zeros", "Excel's zeros", "a gap", "very long", "barcodes", "frame", "frame with a gap"],
)
def test_codes_are_categories_as_typed(source, typed):
    assert read_table(source).X["n"].tolist()[:2] == typed


MILLISECONDS = [1_700_000_000_000 + 86_413 * n * n for n in range(40)]
BARCODES = ["4006381333931", "5901234123457", "9780306406157", "8711253001202"]


@pytest.mark.parametrize("form", ["csv", "sheet", "frame"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("timestamp", MILLISECONDS),
        ("order time", MILLISECONDS[:4] * 10),
        ("turnover", MILLISECONDS[::-1]),
    ],
)
def test_a_long_measurement_is_no_code(form, name, values):
    frame = pd.DataFrame({name: values, "class": [*"ab"] * 20})
    source = {"csv": csv(**{name: values}), "sheet": sheet(values, name=name), "frame": frame}
    assert read_table(source[form]).X[name].tolist() == values


def test_a_time_in_nanoseconds_is_a_number():
    times = [1_000_000 * n for n in MILLISECONDS]
    assert read_table(csv(created_at=times)).X["created_at"].tolist() == pytest.approx(times)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("account", MILLISECONDS[::-1]),
        ("orderid", MILLISECONDS[::-1]),
        ("time id", MILLISECONDS[::-1]),
        ("n", BARCODES),
        ("n", [10**18 + 7 * n for n in range(40)]),
    ],
)
def test_a_long_id_is_a_code_by_its_name_or_its_values(name, cells):
    table = open_table(csv(**{name: cells}))
    assert table.frame[name].tolist() == [*map(str, cells)]


def test_long_ids_with_a_gap_keep_their_digits_in_parquet():
    table = pa.table({"n": [*LONG[:-1], None], "class": [*"ab"] * 10})
    file = io.BytesIO()
    pq.write_table(table, file)
    assert read_table(file).X["n"].tolist()[:5] == [*map(str, LONG[:5])]


def test_one_cell_shown_as_a_percentage_changes_no_other():
    book, file = load_workbook(io.BytesIO(sheet(PERCENTS[::-1] * 2))), io.BytesIO()
    book.active["A2"] = 0.59
    book.active["A2"].number_format = "0%"
    book.save(file)
    data = read_table(file)
    assert data.X["n"].tolist() == PERCENTS[::-1] * 2
    assert "“n”: read “59%” as “59”." in data.notes


def test_a_fraction_shown_with_leading_zeros_is_not_rounded():
    assert read_table(sheet([1.5, 22.25] * 4, "00")).X["n"].tolist() == [1.5, 22.25] * 4


def test_padded_amounts_and_one_padded_cell_are_numbers():
    amounts = [f"{n * 37 * (n % 3):05}" for n in range(30)]
    X = read_table(csv(amount=amounts, age=["07", *map(str, range(20, 78, 2))])).X
    assert (X["amount"][2], X["age"][0]) == (148, 7)


FRACTIONS = [n / 100 for n in PERCENTS]
GERMAN = csv(";", n=THREE_DECIMALS, price=["1,5", "2,25"] * 20).replace(b"price", b"id")
DAY_FIRST = csv(n=[f"{day:02}/03/2024" for day in range(1, 29)])


@pytest.mark.parametrize(
    ("training", "new", "values"),
    [
        (sheet(FRACTIONS, "0%"), "n\n30%\n1%\n150%\n", [0.3, 0.01, 1.5]),
        (csv(n=FRACTIONS), "n\n30%\n80%\n", [0.3, 0.8]),
        (csv(n=PERCENTS[::-1] * 2), "n\n30%\n", [30]),
        (csv(n=[f"{n}%" for n in PERCENTS]), sheet([0.3, 0.45], "0.0%"), [30, 45]),
        (GERMAN, "n\n1.200\n2.000\n", [1200, 2000]),
        (GERMAN, "id;n\nx;1.200\n", [1200]),
        (GERMAN, sheet([1200, 1.25]), [1200, 1.25]),
        (GERMAN, 'n,x\n"1,200",1.5\n"3,400",2.5\n', [1200, 3400]),
        (csv(n=THREE_DECIMALS), "n;x\n4,241;1,5\n2,500;2,5\n", [4.241, 2.5]),
        (csv(n=COUNTS), "n;x\n4.241;1\n4.500;2\n", [4241, 4500]),
        (csv(n=[f"{n} kg" for n in PERCENTS]), "n,x\n30,1\n500 g,1\n3 m,1\n", [30, 0.5, NAN]),
        (csv(n=[f"0:{n}:10" for n in PERCENTS]), "n\n45:10\n", [2710]),
        (csv(n=[0, 1] * 4), "n\nTRUE\nfalse\n1\nmaybe\n", [1, 0, 1, NAN]),
        (csv(n=["red", "tan"] * 4), "n\nred\ntan\ntan\ntan\n", ["red", "tan", "tan", "tan"]),
        (csv(n=["01234", "90210"] * 4), "n\n1234\n", ["01234"]),
        (csv(n=LONG), f"n\n{LONG[0] - 1}\n{LONG[1]}\n", [str(LONG[0] - 1), str(LONG[1])]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_new_rows_are_read_with_the_training_format(training, new, values):
    assert matched(training, new).X["n"].tolist() == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("cells", "months"),
    [
        (["01/02/2024", "03/04/2024"], [2, 4]),
        (["01/02/2024", "03/04/2024", "02/25/2024"], [2, 4, NAN]),
        (["01/02/2024", "02/24/2024", "02/25/2024"], [1, 2, 2]),
    ],
)
def test_new_dates_keep_the_training_order_unless_several_cannot(cells, months):
    X = matched(DAY_FIRST, csv(n=cells)).X
    assert X["n"].dt.month.tolist() == pytest.approx(months, nan_ok=True)


@pytest.mark.parametrize("classes", ["ab", "01"])
def test_a_header_of_a_few_years_is_no_record(classes):
    rows = [f"{n}.5,{9 - n}.25,{classes[n % 2]}" for n in range(8)]
    data = read_table("\n".join(["2021,2022,kind", *rows]).encode(), label="kind")
    assert (list(data.X), len(data.y)) == (["2021", "2022"], 8)


def test_dots_part_thousands_beside_quoted_decimal_commas():
    X = read_table(csv(price=["1,5", "2,25"] * 20, sales=THREE_DECIMALS)).X
    assert X.head(2).to_numpy().tolist() == [[1.5, 1101], [2.25, 2108]]


def test_a_header_of_years_is_found_in_new_rows():
    training = csv(**{"2021": FRACTIONS, "2022": FRACTIONS[::-1]})
    assert matched(training, "2022,2021\n0.5,0.25\n").X.to_numpy().tolist() == [[0.25, 0.5]]


def test_two_new_columns_of_one_name_are_refused():
    training = csv(a=FRACTIONS, b=FRACTIONS[::-1]).replace(b"a,b,class", b"a,a,class")
    with pytest.raises(DataError, match=r"called “a”.*“a \(2\)”"):
        matched(training, "a,a\n0.25,0.5\n")
    assert matched(training, "a (2),a\n0.25,0.5\n").X.to_numpy().tolist() == [[0.5, 0.25]]


@pytest.mark.parametrize("training", [GERMAN, sheet(FRACTIONS, "0%"), DAY_FIRST], ids=range(3))
def test_a_saved_study_keeps_the_formats(training, tmp_path, monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)
    data = read_table(training, label="class")
    explore(data, n_subclusters=1).save(tmp_path / "s")
    assert open_study(tmp_path / "s").data.formats == data.formats


def test_september_may_have_four_letters():
    X = read_table(csv(seen=["31 Aug 2024", "1 Sept 2024"] * 4, x=FRACTIONS[:8])).X
    assert X["seen"].dt.month.tolist() == [8, 9] * 4
