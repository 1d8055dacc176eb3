"""The words that set each subclass's texts apart."""

from unicodedata import category

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

N_KEYWORDS = 6
LEAST_TEXTS = 2
MARKS = "".join(sign for sign in map(chr, range(0x10000)) if category(sign).startswith("M"))
IN_WORD = rf"[\w{MARKS}\u200c\u200d]"
"""Python's \\w lacks the vowel signs, accents and joiners that many scripts write inside words."""
WORD = rf"(?<!\w)[^\W\d_]{IN_WORD}+"
"""Two characters or more, of which the first is a letter."""


def keywords(texts: pd.Series, subclasses: np.ndarray, parents: np.ndarray) -> list[list[str]]:
    """Each subclass's keywords, the most telling first, by class-based TF-IDF (Grootendorst, 2022).

    A word's frequency is the share of the subclass's texts that have it. Its weight is the log of
    how many times commoner it is there than in the rest of the class, or for a whole class, than
    in the other rows. So a word that all of a class uses is nobody's keyword.

    >>> texts = pd.Series(["late parcel", "parcel lost", "refund fee", "a refund, please"])
    >>> keywords(texts, np.array([0, 0, 1, 1]), parents=np.array([0, 0]))
    [['parcel'], ['refund']]
    """
    vectoriser = CountVectorizer(binary=True, stop_words="english", token_pattern=WORD)
    try:
        has_word = vectoriser.fit_transform(texts)
    except ValueError:  # No text has a word.
        return [[] for _ in parents]
    words = vectoriser.get_feature_names_out()
    found = []
    for subclass, parent in enumerate(parents):
        inside = subclasses == subclass
        rest = (parents[subclasses] == parent) & ~inside
        if not rest.any():
            rest = ~inside
        n_here = inside.astype(int) @ has_word
        here = n_here / max(1, inside.sum())
        there = (rest.astype(int) @ has_word + 1) / (rest.sum() + 1)  # Never 0, for the log.
        telling = np.flatnonzero((n_here >= LEAST_TEXTS) & (here > there))
        scores = here[telling] * np.log(here[telling] / there[telling])
        found.append(_first_distinct(words[telling[np.argsort(-scores, kind="stable")]]))
    return found


def _first_distinct(words: np.ndarray) -> list[str]:
    """“games” adds nothing to “game”."""
    by_stem: dict[str, str] = {}
    for word in words:
        by_stem.setdefault(word.removesuffix("s"), word)
    return list(by_stem.values())[:N_KEYWORDS]
