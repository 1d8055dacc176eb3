"""File formats and dialects, as people save them."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subsplit import DataError, read_table
from subsplit.core import limits

CLEAN = "weight,height,kind\n1.5,10,cat\n2.5,12,cat\n9.25,30,dög\n8.5,31,dög\n7,28,dög\n2,11,cat\n"
SEMI = CLEAN.replace(",", ";").replace(".", ",")
BODY = CLEAN.partition("\n")[2]
ARFF = (
    "% note\n@RELATION 'my pets'\n@attribute 'weight' real\n@attribute height "
    "integer\n@attribute kind {'cat','dög'}\n"
)
KEEL = (
    "@relation p\n@attribute weight real[1.5,9.25]\n@attribute height integer [10, "
    "31]\n@attribute kind{cat, dög}\n"
)
NAMES = "| pets\ncat, dög.  | classes\n\nweight: continuous.\nheight: continuous.\n"


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return buffer.getvalue()


FRAME = pd.read_csv(io.StringIO(CLEAN))
GRID = [list(FRAME), *FRAME.to_numpy().tolist()]
SAME = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons and decimal commas": SEMI,
    "Excel's hint": "sep=;\n" + SEMI,
    "tabs and decimal commas": SEMI.replace(";", "\t"),
    "quoted decimal commas": "".join(
        '"' + line.replace(";", '","') + '"\n' for line in SEMI.split()
    ),
    "aligned spaces": "".join(
        "".join(f"{c:>9}" for c in line.split(",")) + "  \n" for line in CLEAN.split()
    ),
    "spaces round commas": CLEAN.replace(",", " , "),
    "title": "Pets, spring survey\n\n" + CLEAN,
    "title padded by Excel": "Pets,,\n,,\n" + CLEAN,
    "comments": "# made by hand, 2020, v1\n# do not edit\n" + CLEAN,
    "units under the names": CLEAN.replace("kind\n", "kind\nkg,cm,\n"),
    "empty rows": CLEAN.replace("cat\n", "cat\n\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header only": CLEAN.replace("kind", "kind,"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.split()),
    "two files joined, with a ruled line": CLEAN.replace(
        "8.5,", "---,---,---\nweight,height,kind\n8.5,"
    ),
    "decomposed accent and no-break space": CLEAN.replace("30,dög", "30,do\u0308g\u00a0"),
    "footnote": CLEAN + "Source: our vet\n",
    "ARFF": ARFF + "@data\n% rows\n" + BODY.replace("cat", "'cat'"),
    "KEEL": KEEL + "@inputs weight, height\n@outputs kind\n@data\n" + BODY.replace(",", ", "),
    "Orange": "weight\theight\tkind\nc\tcontinuous\td\n\t\tclass\n" + BODY.replace(",", "\t"),
    "Excel": workbook(
        About=[["Our pets"], ["Please cite us"]], Data=[["Pets", None, None], [None] * 3, *GRID]
    ),
    "Parquet": FRAME.to_parquet(),
    "zip": zipped(
        pets_csv=CLEAN, Index="a b\nc d\n", notes_txt="Some words.\nAnd some more words.\n"
    ),
    "workbook in a zip": zipped(pets_xlsx=workbook(Data=GRID)),
}


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, **options)


@pytest.mark.parametrize("dialect", SAME)
def test_each_dialect_reads_as_the_clean_file(dialect):
    data = read(SAME[dialect])
    assert data.X.to_dict("list") == FRAME[["weight", "height"]].to_dict("list")
    assert (data.y.name, data.y.tolist()) == ("kind", FRAME["kind"].tolist())


def test_c45_names_come_from_beside_the_file_or_from_the_zip(tmp_path):
    (tmp_path / "pets.data").write_bytes(BODY.encode())
    (tmp_path / "pets.names").write_bytes(NAMES.encode())
    for data in (
        read_table(tmp_path / "pets.data"),
        read(zipped(pets_data=BODY, pets_names=NAMES)),
    ):
        assert (list(data.X), data.y.name, len(data.y)) == (["weight", "height"], "class", 6)
    prose = read(BODY, names=b"1. Title: Pets\n2. Sources: our own vet\n3. Rows: 6\n")
    assert list(prose.X) == ["column 1", "column 2"]


def test_sparse_arff_and_nominal_codes():
    head = (
        "@relation s\n@attribute a numeric\n@attribute b {1,2,3}\n@attribute when "
        "date\n@attribute class {0,1}\n@data\n"
    )
    data = read(head + "{0 2.5, 3 1}\n{1 3}\n{0 ?, 3 1}\n")
    assert data.X["a"].tolist() == pytest.approx([2.5, 0, np.nan], nan_ok=True)
    assert (data.X["b"].tolist(), data.y.tolist()) == (["1", "3", "1"], [1, 0, 1])


def test_keel_says_which_column_is_the_label_and_which_are_inputs():
    data = read(KEEL + "@inputs weight\n@outputs height\n@data\n" + BODY)
    assert (data.y.name, list(data.X), list(data.extra)) == ("height", ["weight"], ["kind"])


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        (zipped(a_csv=CLEAN, b_csv=SEMI), ["a.csv", "b.csv"]),
        (workbook(One=GRID, Two=GRID), ["One", "Two"]),
    ],
    ids=["zip", "workbook"],
)
def test_several_tables_ask_for_a_choice(content, choices):
    with pytest.raises(DataError, match="Choose one") as raised:
        read(content)
    assert raised.value.candidates == choices
    assert len(read(content, member=choices[1]).y) == 6


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "2019,2020,2021,2022,kind\n" + "1,5,3,2,a\n2,6,1,1,b\n" * 4,
            ["2019", "2020", "2021", "2022"],
        ),
        ("0,1,2\n" + "1.5,5.1,0\n2.5,6.1,1\n" * 4, ["0", "1"]),
        ("colour,size,class\n" + "red,big,a\nblue,small,b\n" * 4, ["colour", "size"]),
        ("a,b\n" + "cat,1.5,5.1\ndog,2.5,6.1\n" * 4, ["a", "b"]),
        ("a,a,kind\n" + "1.5,5.1,x\n2.5,6.1,y\n" * 4, ["a", "a (2)"]),
        ("?,5.1,x\n" + "1.5,5.1,x\n2.5,6.1,y\n" * 3 + "1.1,2.2,y\n", ["column 1", "column 2"]),
    ],
)
def test_headers_are_told_from_data(text, names):
    data = read(text)
    assert (list(data.X), len(data.y)) == (names, 8)


@pytest.mark.parametrize("cell", ["1 Mar 2024", "Route 66 west"])
def test_a_number_among_a_cells_words_does_not_make_spaces_the_separator(cell):
    data = read("seen,colour,class\n" + f"{cell},red,a\n{cell},tan,b\n" * 6)
    assert (list(data.X), data.classes) == (["seen", "colour"], ["a", "b"])


def test_the_header_guess_can_be_overruled():
    text = "red,big,a\n" + "red,small,a\nblue,big,b\n" * 4
    assert len(read(text, label=2).y) == 9
    assert list(read(text, label=2, header=True).X) == ["red", "big"]


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (['"1,234"', '"12,500.5"', "7", "8"], ",", [1234, 12500.5, 7, 8]),
        (["1.234,5", "2,5", "1.000", "8"], ";", [1234.5, 2.5, 1000, 8]),
        (["1,234", "2,500", "7", "8"], ";", [1.234, 2.5, 7, 8]),
        (["1 234,5", "2,5", "7", "8"], ";", [1234.5, 2.5, 7, 8]),
        (['"$1,523"', "$7.5", "-£2", "8"], ",", [1523, 7.5, -2, 8]),
        (["1.523,50 €", "7,5 €", "2 €", "8"], ";", [1523.5, 7.5, 2, 8]),
        (["5%", "−3%", "00202", ".28"], ",", [5, -3, 202, 0.28]),
        (["1.5", "NA", "###", "inf"], ",", [1.5, np.nan, np.nan, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, separator, values):
    text = f"n{separator}class\n" + "".join(
        f"{cell}{separator}{'ab'[at % 2]}\n" for at, cell in enumerate(cells)
    )
    assert read(text).X["n"].tolist() == pytest.approx(values, nan_ok=True)


BROKEN = {
    "empty": (b" \n", "empty"),
    "header only": ("a,b,class\n", "no rows"),
    "one column": ("1\n2\n3\n", "one column"),
    "binary": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "binary"),
    "web page": ("<!DOCTYPE html><p>a, b</p>", "web page"),
    "cut-off text": (CLEAN[:-6], "cut off"),
    "open quote": (CLEAN.replace("9.25,30,dög", '9.25,30,"dög'), "line 4 is never closed"),
    "stray quotes": ('a,b\n"x\n"y",2\n1,"\n', "quotation mark"),
    "array": (np.zeros((9, 3)), "a DataFrame, not .*ndarray"),
    "zip that points before its start": (SAME["zip"][:-4] + b"\x50\0\0\0", "damaged"),
    "long row": (CLEAN + "1,2,cat,extra\n", "Line 8 has 4 cells"),
    "cut-off zip": (SAME["zip"][:-40], "cut off"),
    "cut-off workbook": (SAME["Excel"][:2000], "cut off"),
    "cut-off old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "cut off"),
    "cut-off Parquet": (SAME["Parquet"][:-20], "cut off"),
    "cut-off ARFF head": (ARFF, "cut off"),
    "cut-off ARFF row": (ARFF + "@data\n1,2,cat\n1,2", "Line 8.*cut off"),
    "undeclared ARFF value": (ARFF + "@data\n1,2,emu\n", "does not list"),
    "no table in the zip": (zipped(README_md="hello"), "no table"),
    "too many columns": ("1," * 50_001 + "a\n" + "2," * 50_001 + "b\n", "50,000 columns"),
    "too many rows": ("1,a\n" * 1_000_001, "1,000,000 rows"),
    "too many classes": (
        "x,class\n" + "".join(f"{n}.5,c{n % 101}\n" for n in range(404)),
        "100 classes",
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_bad_file_names_the_cause(case):
    with pytest.raises(DataError, match=BROKEN[case][1]):
        read(BROKEN[case][0])


def test_size_limits_hold_also_after_unzipping(monkeypatch, tmp_path):
    monkeypatch.setitem(limits.LIMITS, "MB", 1)
    (tmp_path / "big.csv").write_text(big := "1,a\n" * 300_000)
    for source in (tmp_path / "big.csv", big.encode(), zipped(big_csv=big)):
        with pytest.raises(DataError, match="1 MB"):
            read_table(source)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-32"])
def test_an_accent_at_the_end_of_a_long_file_decides_the_encoding(encoding):
    text = "x,class\n" + f"1.5,{'c' * 1000}\n2.5,dog\n" * 11_000 + "3.5,5 € café\n"
    assert read(text.encode(encoding)).y.iloc[-1] == "5 € café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("first", ["# pets", "% pets", "<meta charset=latin1>", "coding: cp1252"])
def test_no_text_decides_the_encoding(first, encoding):
    assert read(f"{first}\n{CLEAN}".encode(encoding)).classes == ["cat", "dög"]


@pytest.mark.parametrize("row", [0, 5])
def test_a_cell_may_be_very_long(row):
    table = FRAME.assign(text=["word, " * (30_000 if at == row else at + 2) for at in range(6)])
    assert read(table.to_csv(index=False), label="kind").extra["text"].str.len().max() == 179_999


def test_a_column_of_raw_bytes_is_text():
    table = FRAME.assign(picture=[b"\xff\xd8", "é".encode()] * 3).to_parquet()
    assert read(table, label="kind").X["picture"].tolist() == ["\\xff\\xd8", "é"] * 3


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"nowhere\.csv.*No such file"):
        read_table(tmp_path / "nowhere.csv")


def as_text(frame, separator, decimal, encoding, line_end, quoting):
    text = frame.to_csv(
        index=False, sep=separator, decimal=decimal, lineterminator=line_end, quoting=quoting
    )
    return text.encode(encoding)


def as_arff(frame):
    kinds = ["real"] * (frame.shape[1] - 1) + [
        "{" + ",".join(map(repr, frame["class"].unique())) + "}"
    ]
    head = "".join(f"@attribute '{name}' {kind}\n" for name, kind in zip(frame, kinds, strict=True))
    lines = [
        ",".join("?" if pd.isna(cell) else repr(cell) for cell in row)
        for row in frame.to_numpy().tolist()
    ]
    return f"@relation t\n{head}@data\n" + "\n".join(lines)


WORDS = ["cat", "None", "big dog", "a,b", "x;y", "café", "<=50K.", "NA", "+", "it's", 'say "hi"']


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    n_rows, width = draw(st.integers(6, 40)), draw(st.integers(1, 4))
    values = rng.normal(0, 10 ** rng.integers(0, 4), (n_rows, width)).round(draw(st.integers(1, 4)))
    values[rng.random(values.shape) < draw(st.sampled_from([0, 0.1]))] = np.nan
    frame = pd.DataFrame(values).fillna({0: 0.5}).add_prefix("size ")
    labels = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=3, unique=True))
    return frame.assign(**{"class": np.resize(labels, n_rows)})


@given(
    tables(),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_in_any_dialect_reads_back_the_same(frame, marks, encoding, line_end, quoting):
    text = as_text(frame, *marks, encoding, line_end, quoting)
    sheet = workbook(Data=[list(frame), *frame.to_numpy().tolist()])
    for content in (text, zipped(t_txt=text), as_arff(frame), frame.to_parquet(), sheet):
        data = read(content)
        pd.testing.assert_frame_equal(
            data.X.join(data.y), frame, check_dtype=False, check_exact=True
        )


@given(st.sampled_from(list(SAME)), st.integers(0, 10_000))
def test_a_damaged_file_reads_or_raises_a_data_error(dialect, seed):
    content, rng = SAME[dialect], np.random.default_rng(seed)
    damaged = bytearray(content.encode() if isinstance(content, str) else content)
    damaged[rng.integers(len(damaged))] = rng.choice(list(b'",;\n\t 0a?\0'))
    try:
        assert (
            len(read(bytes(damaged[: rng.integers(len(damaged) // 2, 2 * len(damaged))])).classes)
            > 1
        )
    except DataError as error:
        assert str(error).endswith((".", "?"))
