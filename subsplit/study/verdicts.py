"""Results in plain sentences. Every page, the report and the command line word them here."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from subsplit.core.c50.estimator import TRIALS
from subsplit.core.comparison import Comparison
from subsplit.core.folds import ENOUGH_FOLDS, Folds
from subsplit.core.significance import Difference
from subsplit.study.tallies import Count

OUTCOMES = {"good": "clearly better", "bad": "clearly worse", "unclear": "no clear difference"}


@dataclass(frozen=True)
class Verdict:
    tone: str
    """"good", "bad" or "unclear"."""
    headline: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def points(difference: float) -> str:
    """Write a difference of shares in percentage points.

    >>> points(-0.0234), points(0.00001)
    ('−2.3', '0.0')
    """
    rounded = round(100 * difference, 1)
    return f"{rounded:+.1f}".replace("-", "−") if rounded else "0.0"


def share(value: float) -> str:
    """Write a share as a whole percentage. Only all is 100%, and only none is 0%.

    >>> share(0.998), share(1.0), share(0.5), share(float("nan"))
    ('99%', '100%', '50%', '–')
    """
    if pd.isna(value):
        return "–"
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"


def p_in_words(p_value: float) -> str:
    """Three decimals, without claiming a certainty that rounding made.

    >>> p_in_words(0.0321), p_in_words(0.00002), p_in_words(0.9999)
    ('0.032', '< 0.001', '> 0.999')
    """
    if p_value < 0.001:
        return "< 0.001"
    if p_value > 0.999:
        return "> 0.999"
    return f"{p_value:.3f}"


def with_interval(gap: Difference) -> str:
    return f"{points(gap.gain)} ({points(gap.low)} to {points(gap.high)})"


def outcome(difference: Difference) -> str:
    return OUTCOMES[tone_of(difference)]


def tone_of(difference: Difference) -> str:
    if not difference.clear:
        return "unclear"
    return "good" if difference.gain > 0 else "bad"


def gain_in_words(gap: Difference, folds: Folds, rival: str) -> str:
    """Say what was seen, and how sure it is."""
    size = f"{100 * abs(gap.gain):.1f}"
    if size == "0.0":
        return f"No difference from {rival}."
    direction = "better" if gap.gain > 0 else "worse"
    seen = f"{size} points {direction} than {rival}"
    if gap.clear:
        return f"{seen}, which is unlikely to be luck."
    if len(folds.runs) < ENOUGH_FOLDS:
        return f"{seen}, but {folds.n_folds} folds are too few to tell."
    return f"{seen}, but that could be luck."


def accuracy_verdict(
    result: Comparison, name: str, against: str, metric: str = "accuracy"
) -> Verdict:
    gap = result.difference(name, against, metric)
    headline = gain_in_words(gap, result.folds, result.entries[against].phrase)
    score = result.score(name, metric)
    measure = " balanced accuracy" if metric == "balanced" else ""
    detail = (
        f"{capital(name)}: {score:.1%} against {result.score(against, metric):.1%}{measure}, "
        f"{points(gap.gain)} points (95% interval {points(gap.low)} to {points(gap.high)})."
    )
    if majority := result.find("majority"):
        floor = result.score(majority.name, metric)
        if score <= floor:
            detail += f" Always answering the commonest class does at least as well ({floor:.1%})."
    return Verdict(tone_of(gap), headline, detail)


def trees_note(result: Comparison, name: str, against: str, trees: str, metric: str) -> str:
    """Say so if more trees alone make up most of a gain, and are not clearly behind."""
    ours = result.score(name, metric)
    rival = result.score(against, metric)
    theirs = result.score(trees, metric)
    makes_up_most = ours > rival and theirs > (ours + rival) / 2
    if not makes_up_most or tone_of(result.difference(name, trees, metric)) == "good":
        return ""
    how = "at least" if theirs >= ours else "about"
    return f"As many trees without subclasses do {how} as well: {trees} gets {theirs:.1%}."


def differences_table(result: Comparison, pairs: Mapping[str, str], metric: str) -> pd.DataFrame:
    """Each scheme's gain over its rival, in words. `pairs` is from `Models.pairs`."""
    lines = {}
    for scheme, rival in pairs.items():
        gap = result.difference(scheme, rival, metric)
        lines[f"{scheme} {result.score(scheme, metric):.1%}"] = {
            "against": f"{rival} {result.score(rival, metric):.1%}",
            "gain (95% interval)": with_interval(gap),
            "verdict": outcome(gap),
            "corrected p": p_in_words(gap.p_value),
            "paper's p": p_in_words(gap.paper_p_value),
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def differences_note(n_schemes: int, n_versions: int) -> str:
    """How to read `differences_table`, and why one model has so many trees."""
    note = (
        "Gains are in points. A p below 0.05 means that luck alone would rarely give such a gain. "
        "The corrected p (Nadeau and Bengio) allows for folds sharing their training rows, and for "
        f"trying {n_schemes} schemes. The paper's t-test does neither, so it flatters."
    )
    if n_versions == 1:
        return note
    trees = TRIALS * n_versions
    return f"{note} The {n_versions} boosted versions hold {trees} trees in all."


def votes_verdict(final: Count, repeat: str = "") -> Verdict:
    """`repeat` names the one that was counted, where there are several."""
    disputed = ~final.unanimous
    n_rows = len(final.right)
    rows = f"{n_rows:,} rows in {repeat}" if repeat else f"{n_rows:,} rows"
    if not disputed.any():
        detail = f"Their answer is right on {share(final.right.mean())}."
        return Verdict("unclear", f"No version disagrees on any of the {rows}.", detail)
    detail = f"The vote is right on {share(final.right[disputed].mean())} of those"
    if not disputed.all():
        detail += f", against {share(final.right[~disputed].mean())} when they all agree"
    headline = f"The versions disagree on {disputed.sum():,} of {rows}."
    return Verdict("unclear", headline, f"{detail}.")
