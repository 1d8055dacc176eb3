"""Table 1 of Japkowicz, "Supervised Learning with Unsupervised Output Separation", run again."""

from dataclasses import dataclass, replace

import pandas as pd

from subsplit.core.baselines import boosted_entry, paper_schemes, plain_entry
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.comparison import Comparison, judge
from subsplit.core.folds import Folds
from subsplit.core.progress import Progress, part_of, silent
from subsplit.core.significance import Difference
from subsplit.study.judging import COMPILE, seconds_per_fit
from subsplit.study.tasks import ALL_CORES, Runner, task
from subsplit.study.verdicts import Verdict, outcome, p_in_words, points, tone_of
from subsplit.tables.samples import load_sample, sample_titles

FOLDS = 10
BASELINES = ["C5.0-NB", "C5.0-B"]
SCHEMES = [f"{k} {label}" for k in ("5-5", "3-3") for label in ("NW-NB", "W-NB", "NW-B", "W-B")]
SPELLED = {"NW": "unweighted", "W": "weighted", "NB": "plain", "B": "boosted"}
PUBLISHED = pd.DataFrame.from_dict(
    {
        "haberman": [28.82, 27.20, 29.51, 28.87, 28.50, 28.50, 26.83, 27.16, 28.40, 28.72],
        "ionosphere": [8.06, 5.19, 8.33, 9.17, 6.94, 6.94, 9.17, 8.33, 6.02, 6.02],
        "pima": [27.10, 25.80, 27.35, 25.66, 27.20, 27.47, 25.91, 25.52, 23.17, 23.17],
        "sonar": [23.63, 16.87, 18.34, 18.77, 13.58, 12.63, 17.77, 15.82, 15.01, 15.54],
        "wdbc": [6.50, 4.21, 5.27, 5.27, 4.39, 4.39, 4.93, 4.93, 3.70, 3.70],
    },
    orient="index",
    columns=BASELINES + SCHEMES,
)
"""Error in percent, though the paper's heading says accuracy."""


@dataclass(frozen=True)
class Claim:
    """The scheme and baseline that the paper found best on one data set, tested again."""

    scheme: str
    published_gain: float
    ours: Difference
    repeats_won: int
    repeats: int

    @property
    def recurs(self) -> bool:
        return self.ours.gain > 0 and self.repeats_won > self.repeats / 2


@dataclass(frozen=True)
class Reproduction:
    results: dict[str, Comparison]
    """For each data set, with the paper's labels as the entries' names."""

    def errors(self) -> pd.DataFrame:
        """Our Table 1: error in percent, over all repeats."""
        scores = [list(map(result.score, PUBLISHED)) for result in self.results.values()]
        return 100 * (1 - pd.DataFrame(scores, list(self.results), PUBLISHED.columns))

    def claim(self, name: str) -> Claim:
        result = self.results[name]
        row = PUBLISHED.loc[name]
        scheme = row[SCHEMES][::-1].idxmin()  # Of two equal figures, the later one.
        baseline = row[BASELINES].idxmin()
        wins = result.right(scheme).sum(axis=1) > result.right(baseline).sum(axis=1)
        published_gain = (row[baseline] - row[scheme]) / 100
        ours = result.difference(scheme, baseline)
        return Claim(scheme, published_gain, ours, int(wins.sum()), len(wins))


def table_one(ours: Reproduction | None) -> pd.DataFrame:
    """The paper's line for each data set, and ours under it."""
    sources = {"paper": PUBLISHED}
    if ours is not None:
        sources["ours"] = ours.errors()
    lines = {
        f"{sample_titles()[name]}, {source}": errors.loc[name]
        for name in PUBLISHED.index
        for source, errors in sources.items()
    }
    return pd.DataFrame.from_dict(lines, orient="index")


def published_wins() -> int:
    """The data sets on which the paper's best scheme beats its best baseline."""
    return int((PUBLISHED[SCHEMES].min(axis=1) < PUBLISHED[BASELINES].min(axis=1)).sum())


def reproduce(
    repeats: int = 10, seed: int = 0, n_jobs: int | None = None, progress: Progress = silent
) -> Reproduction:
    """Run the paper's experiment: five unscaled versions, 3-3 and 5-5, ten folds."""
    entries = [plain_entry(), boosted_entry()]
    for k in (5, 3):
        entries += paper_schemes(SubclassClassifier(None, k, scale=False))
    entries = [replace(entry, name=name) for entry, name in zip(entries, PUBLISHED, strict=True)]
    results = {}
    for done, name in enumerate(PUBLISHED.index):
        data = load_sample(name)
        folds = Folds.deal(data.X, data.y, FOLDS, repeats, seed)
        results[name] = judge(entries, folds, n_jobs, part_of(progress, done, len(PUBLISHED)))
    return Reproduction(results)


def seconds_per_repeat() -> float:
    """Estimate one thread's time from a pilot fit on each set."""
    fits_per_fold = 2.2  # Two values of k, and a little for the baselines.
    model = SubclassClassifier(None, 4, scale=False)
    total = 0.0
    for data in map(load_sample, PUBLISHED.index):
        total += seconds_per_fit(model, Folds.deal(data.X, data.y))
    return FOLDS * fits_per_fold * total


def _in_words(scheme: str) -> str:
    """Spell out one of the paper's labels.

    >>> _in_words("5-5 W-NB")
    'k = 5, plain, weighted'
    """
    k, _, vote, learner = scheme.replace(" ", "-").split("-")
    return f"k = {k}, {SPELLED[learner]}, {SPELLED[vote]}"


def claims_table(ours: Reproduction) -> pd.DataFrame:
    """The paper's best scheme on each data set, beside how it does here."""
    lines = {}
    for name in ours.results:
        claim = ours.claim(name)
        recurs = "yes" if claim.recurs else "no"
        if claim.repeats == 1:
            recurs = "one repeat cannot tell"
        lines[sample_titles()[name]] = {
            "paper's best": _in_words(claim.scheme),
            "paper's gain": points(claim.published_gain),
            "our gain": points(claim.ours.gain),
            "95% interval": f"{points(claim.ours.low)} to {points(claim.ours.high)}",
            "repeats won": f"{claim.repeats_won} of {claim.repeats}",
            "recurs": recurs if claim.published_gain > 0 else "none claimed",
            "corrected test": outcome(claim.ours),
            "paper's test, p": p_in_words(claim.ours.paper_p_value),
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def paper_verdict(ours: Reproduction) -> Verdict:
    claims = {sample_titles()[name]: ours.claim(name) for name in ours.results}
    claims = {title: claim for title, claim in claims.items() if claim.published_gain > 0}
    recurs = [title for title, claim in claims.items() if claim.recurs]
    fails = [title for title in claims if title not in recurs]
    confirmed = [title for title, claim in claims.items() if tone_of(claim.ours) == "good"]
    where = ", ".join(recurs) or "no data set"
    headline = f"The paper's gain recurs on {where}."
    detail = f"It does not on {', '.join(fails)}. " if fails else ""
    if confirmed:
        detail += f"Our gain is unlikely to be luck on {', '.join(confirmed)}."
    else:
        detail += "No gain of ours is large enough to rule out luck."
    if all(claim.repeats == 1 for claim in claims.values()):
        headline = f"In a single repeat, the paper's gain shows on {where}."
        detail += " Only more repeats can tell whether it comes back."
    return Verdict("unclear", headline, detail)


def reproduction(runner: Runner, repeats: int, seed: int) -> Reproduction:
    def seconds() -> float:
        runner.get(COMPILE)
        return repeats * runner.get(task()(seconds_per_repeat)())

    job = task("Running Table 1")(reproduce)(repeats, seed, runner.n_jobs or ALL_CORES)
    return runner.get(job.with_hints(seconds=seconds, ask=True))
