"""New rows in k-means' clusters, and false alarms on a random outcome."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from subsplit import explore, load_sample, read_table
from subsplit.audit.slices import means_in_slices

SAMPLES = "iris wine seeds sonar ionosphere pima wdbc vehicle digits heart credit adult"
SIZES = [10, 20, 40, 40, 100, 290]
OUTCOMES = {
    "a rate of 25%": lambda rng, n: 1.0 * (rng.random(n) < 0.25),
    "normal": lambda rng, n: rng.normal(size=n),
    "log-normal": lambda rng, n: rng.lognormal(size=n),
    "claims, 95% of them 0": lambda rng, n: (rng.random(n) < 0.05) * rng.lognormal(size=n),
}


def agreements(name):
    X = load_sample(name).X.dropna()
    known, new = train_test_split(X.index, test_size=0.25, random_state=0)
    numbers = pd.get_dummies(X, dtype=float)
    for k, scaler in ((3, StandardScaler()), (8, StandardScaler()), (5, None)):
        kmeans = make_pipeline(scaler, KMeans(k, random_state=0)).fit(numbers.loc[known])
        table = X.loc[known].assign(own=kmeans.predict(numbers.loc[known]))
        study = explore(read_table(table, clustering="own", ignore=[]))
        theirs = kmeans.predict(numbers.loc[new]).astype(str)
        same = (study.predict(X.loc[new])["subclass name"] == theirs).mean()
        yield {"table": name, "k": k, "stated": study.agreement, "new rows": same}


def alarms(draw, visits, runs=500):
    """How often two intervals are apart, and how often any misses the true value."""
    rng = np.random.default_rng(0)
    truth = draw(rng, 10**6).mean()
    cases = np.repeat(range(sum(SIZES)), visits)
    slices = np.repeat(range(len(SIZES)), SIZES)[cases]
    apart = missed = 0
    for _ in range(runs):
        values = draw(rng, sum(SIZES))[cases]
        found = means_in_slices(values, slices, cases, np.isin(values, (0, 1)).all())
        apart += found["low"].max() > found["high"].min()
        missed += not found["low"].max() <= truth <= found["high"].min()
    return f"{apart / runs:.1%} differ clearly, {missed / runs:.1%} miss"


if __name__ == "__main__":
    lines = pd.DataFrame(line for name in SAMPLES.split() for line in agreements(name))
    print(lines.pivot(index="table", columns="k").round(3), lines.describe().round(3), sep="\n")
    for title, draw in OUTCOMES.items():
        print(f"{title}: {alarms(draw, 1)}. With five visits each: {alarms(draw, 5)}.")
