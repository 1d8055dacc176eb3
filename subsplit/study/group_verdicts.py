"""What groups the search found, and how two groupings match, in plain sentences."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from subsplit.groups.finding import MOST_K, Found
from subsplit.study.base import BaseStudy
from subsplit.study.verdicts import Verdict

SAME_GROUPS = 0.75
"""From this adjusted Rand index, two groupings largely agree."""
LONGEST_HEADLINE = 90
MOST_NAMED = 6
TONES = {"separate": "good", "overlapping": "unclear", "none": "bad"}
MEANINGS = {
    "separate": "“Separate” means that few rows lie between any two groups.",
    "overlapping": "“Overlapping” groups run into each other, so their number is less sure.",
}
NO_PROOF = "That is no proof that there are none, and splitting can still help a classifier."


def how_many(found: Found, code: int) -> str:
    """A class's k, or the range from one answer to the other: "4 to 6"."""
    name = list(found.k)[code]
    low, high = sorted([found.k[name], found.runner_up_k.get(name, found.k[name])])
    if high == MOST_K:
        return f"at least {low}"
    if low == high:
        return str(low)
    return f"{low} {'or' if high == low + 1 else 'to'} {high}"


def found_verdict(study: BaseStudy) -> Verdict:
    """The headline sums up the whole table in one short sentence."""
    found = study.found()
    titles = study.data.class_titles
    grades = list(found.grades.values())
    split = [code for code, grade in enumerate(grades) if grade != "none"]
    if not split:
        where = " in any class" if study.data.has_classes else ""
        return Verdict("bad", f"No sign of groups{where}.", NO_PROOF)
    parts = [f"{how_many(found, code)} {grades[code]} groups in “{titles[code]}”" for code in split]
    headline = f"Found {' and '.join(parts)}."
    if not study.data.has_classes:
        headline = f"Found {how_many(found, 0)} {grades[0]} groups."
    if len(parts) > 2 or len(headline) > LONGEST_HEADLINE:
        kinds = " or ".join(grade for grade in MEANINGS if grade in grades)
        where = f"{len(split)} of the {len(grades)} classes"
        headline = f"Found {kinds} groups in {where if 'none' in grades else 'every class'}."
    detail = " ".join(words for grade, words in MEANINGS.items() if grade in grades)
    return Verdict("good" if "separate" in grades else "unclear", headline, detail)


def found_in_class(found: Found, code: int, title: str) -> Verdict:
    """What was found in one class, and how sure that is."""
    name = list(found.k)[code]
    k = found.k[name]
    grade = found.grades[name]
    if name not in found.tries:
        return Verdict("unclear", f"“{title}” has too few different rows to hold groups.")
    if grade == "none":
        detail = "Its best cut is no clearer than a cut through a single cloud."
        return Verdict(TONES[grade], f"“{title}”: no sign of groups.", detail)
    detail = "It is more than one cloud, but many rows lie between some of the groups."
    if grade == "separate":
        detail = "A clear valley parts every two of them."
    if name in found.runner_up_k:
        detail += f" {k} fits best, and {found.runner_up_k[name]} nearly as well."
    return Verdict(TONES[grade], f"“{title}”: {how_many(found, code)} {grade} groups.", detail)


def listed(ks: Collection[int]) -> str:
    """Each class's k, up to eight classes.

    >>> listed([5, 7]), listed([1, 2, 3]), listed([2, 2, 2])
    ('5 and 7', '1, 2 and 3', '2 in each class')
    """
    *others, last = ks
    if not others:
        return str(last)
    if len(set(ks)) == 1:
        return f"{last} in each class"
    start = ", ".join(map(str, others[:8]))
    return f"{start}…" if others[8:] else f"{start} and {last}"


def match_in_words(indexes: Mapping[int, float], titles: Sequence[str]) -> str:
    """Word each class's adjusted Rand index against other groups.

    >>> match_in_words({1: 0.8}, ["cat", "dog"])
    'Match within each class, where 1 is the same grouping and 0 is chance: 0.80 in “dog”.'
    """
    if not indexes:
        return "The second of the two divides no class, so there is nothing to match."
    scores = ", ".join(f"{index:.2f} in “{titles[code]}”" for code, index in indexes.items())
    if len(titles) == 1:
        return f"The match is {indexes[0]:.2f}, where 1 is the same grouping and 0 is chance."
    if len(indexes) > MOST_NAMED:
        scores = f"{np.mean(list(indexes.values())):.2f} on average over {len(indexes)} classes"
    return f"Match within each class, where 1 is the same grouping and 0 is chance: {scores}."
