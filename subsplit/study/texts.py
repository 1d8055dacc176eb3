"""What the rows' texts say about the subclasses, and which rows have some words."""

import numpy as np
import pandas as pd

from subsplit.core.sampling import stratified_rows
from subsplit.groups.keywords import keywords as find_keywords
from subsplit.study.base import BaseStudy
from subsplit.study.tasks import task
from subsplit.tables.dataset import Dataset

# Round numbers that keep the counting of words to about a second.
READ_ROWS = 5_000
READ_CHARACTERS = 1_000
LEAST_READ = 100
"""Rows of each subclass, however small its share of a big table."""
N_BESIDE_A_NAME = 3


def texts_of(data: Dataset) -> pd.Series:
    return data.extra[data.text].astype("str").fillna("")


@task("Finding keywords")
def _keywords(
    data: Dataset, texts: pd.Series, subclasses: np.ndarray, parents: np.ndarray
) -> list[list[str]]:
    """The digest of `data` leaves out the texts. It is here so that these go when it is closed."""
    return find_keywords(texts, subclasses, parents)


def keywords(study: BaseStudy, most: int | None = None) -> list[str]:
    """Each subclass's keywords as one line, which is empty for noise, and without texts."""
    split = study.split()
    if study.data.text is None:
        return [""] * len(split.names)
    rows = stratified_rows(split.subclasses, READ_ROWS, LEAST_READ)
    texts = texts_of(study.data).iloc[rows].str[:READ_CHARACTERS].astype(object)
    job = _keywords(study.data, texts, split.subclasses[rows], split.parents)
    found = zip(study.runner.get(job), split.numbers, strict=True)
    return [", ".join(words[:most]) if number else "" for words, number in found]


def hints(study: BaseStudy) -> list[str]:
    """The first few keywords, to stand beside each name that does not say them already."""
    lines = zip(study.split().names, keywords(study, N_BESIDE_A_NAME), strict=True)
    return ["" if words in name else words for name, words in lines]


def title(name: str, words: str) -> str:
    return f"{name} ({words})" if words else name


def titles(study: BaseStudy) -> dict[str, str]:
    """Each subclass's name, and how a list shows it."""
    lines = zip(study.split().names, hints(study), strict=True)
    return {name: title(name, words) for name, words in lines}


def rows_saying(data: Dataset, query: str) -> np.ndarray:
    """The positions of the rows whose text contains the query, in upper or lower case."""
    return np.flatnonzero(texts_of(data).str.contains(query, case=False, regex=False))
