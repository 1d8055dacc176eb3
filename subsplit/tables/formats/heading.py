"""Where a table starts: titles, then perhaps a header, then data. Its thresholds are guesses."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import filterfalse, pairwise, zip_longest
from textwrap import shorten
from typing import Self

from subsplit.core.errors import DataError, counted, quoted
from subsplit.tables.cells import folded, is_gap, is_missing, mostly_numbers
from subsplit.tables.column_format import is_number, parse
from subsplit.tables.non_data_rows import names_a_record
from subsplit.tables.table import Header, Heading

PEEK = 200
"""The rows that are looked at to find the layout."""
MOST_TITLES = 20
HEADER_FILL = 0.6
"""A header names at least this share of the columns. A title fills fewer cells."""
TEXT_ROW_FILL = 0.7
"""In a table without numbers, a record fills at least this share of the columns."""
QUOTED_TITLE = 40
LEAST_JUDGED = 8
JUDGED_CELLS = 200_000
"""Of a wide table, fewer rows are enough to tell which columns hold numbers."""
COMMENT_MARKS = ("#", "%", ";")
YEAR = re.compile(r"(?:19|20)\d\d")
TYPES = dict(c="C", continuous="C", t="T", time="T", d="D", discrete="D")
TYPES |= dict(s="S", string="S", text="S")
FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
FLAGGED = re.compile(r"([cmiw][CDTS]?|[CDTS][cmiw]?)#(.+)")
BOUND = r"^[<>≤≥][<>≤≥= ]*"
"""“<0.5”, as a laboratory writes a value beyond what it can measure."""

Row = list[str]


@dataclass(frozen=True)
class Body:
    """What the rows look like further down, where they are surely data."""

    columns: list[list[str]]
    """Each column's cells, without the missing ones."""
    numeric: list[int]
    n_filled: int
    """How many columns hold anything."""

    @classmethod
    def of(cls, rows: list[Row]) -> Self:
        rows = below_titles(rows)
        rows = rows[: max(LEAST_JUDGED, JUDGED_CELLS // usual_width(rows))]
        width = usual_width(rows)
        columns = [list(filterfalse(is_missing, _column(rows, at))) for at in range(width)]
        numeric = [at for at, cells in enumerate(columns) if mostly_numbers(cells)]
        return cls(columns, numeric, n_filled=sum(1 for cells in columns if cells))

    def measurements(self, row: Row) -> list[str]:
        """A row's cells in the columns that hold numbers."""
        return [row[at] for at in self.numeric if at < len(row)]

    def numbers_and_words(self, row: Row) -> tuple[int, int]:
        """Count a row's measurements. A gap, such as “-”, is neither."""
        cells = [cell for cell in self.measurements(row) if not is_gap(cell)]
        numbers = [cell for cell in cells if is_number(re.sub(BOUND, "", cell))]
        return len(numbers), len(cells) - len(numbers)

    def is_familiar(self, row: Row) -> bool:
        """Whether a row has a category that comes again further down."""
        numeric = set(self.numeric)
        texts = [at for at in range(min(len(row), len(self.columns))) if at not in numeric]
        return any(row[at] in self.columns[at] for at in texts)


def below_titles(rows: list[Row]) -> list[Row]:
    return rows[min(len(rows) // 2, MOST_TITLES) :]


def usual_width(rows: list[Row]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def n_filled(row: Row) -> int:
    return len(row) - row.count("")


def _column(rows: list[Row], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row)]


def find_heading(rows: list[Row], header: Header) -> Heading:
    """Read the top rows of a text file or sheet. `header` overrides the guess."""
    rows = [[cell.strip() for cell in row] for row in rows]
    used = [at for at, row in enumerate(rows) if any(row)]
    if not used:
        raise DataError("The file has no rows of data.")
    if header is not False and (orange := _three_row_header(rows, used[0])):
        return orange
    body = Body.of([rows[at] for at in used])
    names_at, start = _names_and_start(rows, used, body, header)
    if header is not False and 0 < start < len(rows) and _continues_header(rows, start, body):
        names_at = start - 1
        start += 1
    name_rows = [] if names_at is None else _rows_of_names(rows, names_at, start)

    notes = []
    if titles := [at for at in used if at < start and at not in name_rows]:
        starts = quoted((shorten(" ".join(rows[at]), QUOTED_TITLE) for at in titles), 3)
        notes.append(f"Skipped {counted(len(titles), 'line')} above the data: {starts}.")
    if not name_rows:
        notes.append("There is no header, so the columns are numbered.")
        return Heading(start, None, notes, guessed=True)
    names = rows[name_rows[0]]
    if len(name_rows) > 1:
        names = _joined(names, rows[name_rows[1]])
        notes.append("The header has two rows, which are joined into one name for each column.")
    if len(names) == len(body.columns) - 1 and body.columns[-1]:
        names = ["", *names]
        notes.append("The header is one name short, so the first column is taken as unnamed.")
    heading = _flagged_names(start, names, notes) or Heading(start, names, notes, guessed=True)
    return replace(heading, n_between=start - name_rows[-1] - 1)


def _names_and_start(
    rows: list[Row], used: list[int], body: Body, header: Header
) -> tuple[int | None, int]:
    """Find the row of names, if there is one, and the first record."""
    end = used[-1] + 1
    start = next((at for at in used if _is_record(rows[at], body)), end)
    least_names = max(min(2, len(body.columns)), HEADER_FILL * body.n_filled)
    pairs = list(pairwise([*rows[:start], []]))  # A header may need its next row to be full.
    above = [at for at in used if at < start and n_filled(_joined(*pairs[at])) >= least_names]
    names_at = max(above, key=lambda at: _header_rank(rows[at], body), default=None)
    if header is False:
        return None, start if names_at is None else names_at
    if isinstance(header, frozenset):
        wanted = set(map(folded, header))
        holding = (at for at in used[:MOST_TITLES] if wanted <= set(map(folded, rows[at])))
        names_at = next(holding, names_at)
    if names_at is not None:
        below = [at for at in used if at > names_at]
        records = (at for at in below if not _is_remark(rows[at], rows[names_at], body))
        first = next(records, end)
        if first != start or header is not None:
            return names_at, first
    later = [rows[at] for at in used if at > start]
    if start < end and (header is True or _is_header_like_data(rows[start], later, body)):
        return start, start + 1
    return names_at, start


def _continues_header(rows: list[Row], start: int, body: Body) -> bool:
    """Tell a header's second row, of years or trial numbers, from the first record.

    Its numbers are of another kind than those below, and the row above cannot do without them.
    """
    upper, row = rows[start - 1 : start + 1]
    numbers = [at for at, cell in enumerate(row[: len(upper)]) if is_number(cell)]
    if len(numbers) < 2 or not any(upper[1:]) or body.is_familiar(row):
        return False
    are_years = all(YEAR.fullmatch(row[at]) for at in numbers)
    is_alike = YEAR.fullmatch if are_years else str.isdecimal
    for at in numbers:
        below = list(filter(is_number, _column(rows[start + 1 :], at)))
        if not is_alike(row[at]) or len(list(filter(is_alike, below))) >= len(below) / 2:
            return False
    lacks_names = any(not upper[at] or upper.count(upper[at]) > 1 for at in numbers)
    return lacks_names or (are_years and n_filled(row) == len(numbers) < body.n_filled)


def _rows_of_names(rows: list[Row], names_at: int, start: int) -> list[int]:
    """A second row belongs to the header if more columns get a name of their own by it."""
    for at in range(max(names_at - 1, 0), min(names_at + 1, start - 1)):
        upper, lower = rows[at : at + 2]
        are_names = len(upper) >= len(lower) and any(upper[1:]) and re.search(r"\w", "".join(lower))
        if are_names and len(set(_joined(upper, lower)) - {""}) > len(set(rows[names_at]) - {""}):
            return [at, at + 1]
    return [names_at]


def _joined(upper: Row, lower: Row) -> Row:
    """An upper name may stand over several columns, as “Sepal” over “length” and “width”."""
    names = []
    group = ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        is_shared = below and lower.count(below) > 1
        names.append(" ".join(dict.fromkeys([group if is_shared else above, below])).strip())
    return names


def _is_record(row: Row, body: Body) -> bool:
    """Whether a row is surely data, whatever stands above it."""
    ids = body.columns[0]
    if row[0].startswith("# ") and sum(cell[0] == "#" for cell in ids) <= len(ids) / 2:
        return False
    wide_enough = len(row) >= body.n_filled
    if not body.numeric:
        full = n_filled(row) >= max(2, TEXT_ROW_FILL * body.n_filled)
        return wide_enough and (full or (n_filled(row) >= 2 and body.is_familiar(row)))
    numbers, words = body.numbers_and_words(row)
    if numbers and words:
        return numbers > words or body.is_familiar(row)
    if numbers:
        return wide_enough and (n_filled(row) >= 2 or numbers == len(body.numeric))
    if words or not wide_enough or row[0].startswith(COMMENT_MARKS):
        return False
    # “?” or “NA” is put there on purpose. A header may simply lack a name.
    is_marked = all(cell and is_missing(cell) for cell in body.measurements(row))
    return is_marked or body.is_familiar(row)


def _is_remark(row: Row, names: Row, body: Body) -> bool:
    """Below the header, every row is a record but for units, comments, rules and subheadings."""
    numbers, words = body.numbers_and_words(row)
    if row == names or (row[0].startswith(COMMENT_MARKS) and not _is_record(row, body)):
        return True
    if _is_record(row, body) or numbers or body.is_familiar(row):
        return False
    for cell, name, column in zip(row, names, body.columns, strict=False):
        others = [other for other in column if other != cell]
        if cell != name and (name or not cell.isalpha()) and names_a_record(cell, others):
            return False
    is_phrase = n_filled(row) == 1 < len(names) and (len(row) == 1 or " " in row[0])
    is_rule = not any(character.isalnum() for cell in row for character in cell)
    return is_phrase or is_rule or words > 0


def _header_rank(row: Row, body: Body) -> tuple[int, bool, int]:
    """Names are many and distinct, and no comment. In a tie they precede units."""
    n_names = len(set(row) - {""})
    return min(n_names, body.n_filled), not row[0].startswith(COMMENT_MARKS), n_names


def _is_header_like_data(row: Row, later: list[Row], body: Body) -> bool:
    """Tell a header of years or wavelengths, or one above text only, from a record."""
    if len(set(row)) < len(row):
        return False
    new = []  # For each column of repeating text: is this row's cell never seen again?
    for at in set(range(len(row))).difference(body.numeric):
        if row[at] and len(set(values := _column(later, at))) <= len(values) / 2:
            new.append(row[at] not in values)
    if not body.numeric:
        return not new or new.count(True) > len(new) / 2
    if len(row) > 2 and row == [str(at) for at in range(len(row))]:
        return True  # As pandas writes for columns without names.
    _, words = body.numbers_and_words(row)
    if not all(new) or not (new or words):
        return False
    numbers = {at: parse(row[at])[0] for at in body.numeric if at < len(row) and is_number(row[at])}
    is_rising = all(left < right for left, right in pairwise(numbers.values()))
    names_a_label = any(cell.lower() in ("class", "label", "target") for cell in row)
    if new and (words or (is_rising and (len(numbers) > 3 or names_a_label))):
        return True
    # Years are unlike the values below them.
    for at, number in numbers.items():
        below = [parse(cell)[0] for cell in _column(later, at) if is_number(cell)]
        if not number > max(below, default=number):
            return False
    return len(numbers) > 1 and is_rising


def _three_row_header(rows: list[Row], at: int) -> Heading | None:
    """Read Orange's rows of names, types (or lists of values) and flags that start `at`."""
    names, types, flags = [*rows[at : at + 3], [], []][:3]
    words = {kind for kind in types if kind and " " not in kind}  # Spaces part a list of values.
    marks = [{word for word in cell.split() if "=" not in word} for cell in flags]
    has_features = "" in flags or len(flags) < len(names)  # A feature has no flag.
    if not (words and words <= TYPES.keys() and all(map(FLAGS.issuperset, marks)) and has_features):
        return None
    letters = []
    for kind, own in zip_longest(types, marks, fillvalue=""):
        letters.append({"D" if " " in kind else TYPES.get(str(kind), ""), *(m[0] for m in own)})
    return _orange(at + 3, names, ["Read Orange's three-row header."], letters)


def _flagged_names(start: int, cells: Row, notes: list[str]) -> Heading | None:
    """Read names with Orange's letters before them, as in cD#kind."""
    matches = [FLAGGED.fullmatch(cell) for cell in cells]
    letters = [set(match[1]) if match else set() for match in matches]
    if not all(letters) and not any(own & set("cmiw") for own in letters):
        return None
    names = [match[2] if match else cell for match, cell in zip(matches, cells, strict=True)]
    return _orange(start, names, [*notes, "Read Orange's flags in the header."], letters)


def _orange(start: int, names: Row, notes: list[str], letters: list[set[str]]) -> Heading:
    """c is the class and D is discrete. Meta, ignored, weight and string columns are set aside."""
    labels = [at for at, own in enumerate(letters) if "c" in own]
    ignored = [at for at, own in enumerate(letters) if own & set("miwS")]
    types = {at: "exact" for at, own in enumerate(letters) if "D" in own}
    return Heading(start, names, notes, labels, ignored, types)
