"""Planted groups, single clouds, and nuisances that must not change what is found in either."""

import numpy as np
import pandas as pd


def planted(rng):
    """200 rows in 2 to 5 unit Gaussians, in 2 to 20 dimensions, with centres 8 or more apart."""
    k, width = rng.integers(2, 6), rng.integers(2, 21)
    while True:
        centres = rng.uniform(-10, 10, (k, width))
        gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
        if gaps[np.triu_indices(k, 1)].min() >= 8:
            return centres[rng.integers(k, size=200)] + rng.normal(size=(200, width)), k


def noise(rng):
    return rng.normal(size=(200, rng.integers(2, 21)))


def mixed(rng, X):
    return X @ rng.normal(size=(X.shape[1],) * 2)


def one_hot(rng):
    table = pd.DataFrame(rng.normal(size=(200, rng.integers(1, 5)))).add_prefix("x")
    for at in range(rng.integers(1, 5)):
        table[f"c{at}"] = rng.choice(list("abcd")[: rng.integers(2, 5)], 200)
    return table


def zero_heavy(rng):
    X = noise(rng)[:, :6] + 8
    X[:100, 0] = 0
    return X


CLOUDS = {
    "round": noise,
    "correlated": lambda rng: mixed(rng, noise(rng)),
    "mildly skewed": lambda rng: np.exp(0.3 * noise(rng)),
    "skewed and correlated": lambda rng: mixed(rng, np.exp(0.4 * noise(rng))),
    "heavily skewed": lambda rng: np.exp(noise(rng)),
    "uniform": lambda rng: rng.random(noise(rng).shape),
    "100 rows × 60 features": lambda rng: mixed(rng, rng.normal(size=(100, 60))),
    "whole numbers": lambda rng: noise(rng).round(),
    "yes/no columns": lambda rng: (noise(rng) > 0).astype(float),
    "one-hot columns": one_hot,
    "one-hot, encoded beforehand": lambda rng: pd.get_dummies(one_hot(rng), dtype=float),
    "half the rows hold a placeholder": zero_heavy,
}


def three_groups(rng, rows=180):
    truth = np.arange(rows) % 3
    centres = np.array([[0, 0, 0], [8, 0, 4], [4, 8, 0]])
    return pd.DataFrame(centres[truth] + rng.normal(size=(rows, 3))).add_prefix("x"), truth


def one_cloud(rng, rows=180):
    shared = rng.normal(size=(rows, 1))
    return pd.DataFrame(shared + rng.normal(size=(rows, 3))).add_prefix("x")


NUISANCES = {
    "nothing": lambda X, rng: X,
    "one wild value": lambda X, rng: X.assign(x0=X.x0.mask(X.index == 5, 999)),
    "a wild row": lambda X, rng: X.mask(pd.Series(X.index == 5), 1e6, axis=0),
    "placeholders": lambda X, rng: X.assign(x2=X.x2.mask(rng.random(len(X)) < 0.2, -99)),
    "gaps": lambda X, rng: X.assign(x2=X.x2.mask(rng.random(len(X)) < 0.2)),
    "gaps everywhere": lambda X, rng: X.mask(
        np.eye(3)[rng.integers(3, size=len(X))] * (rng.random((len(X), 1)) < 0.1) > 0
    ),
    "long tails": lambda X, rng: np.exp(X / X.std() * 2),
    "skew": lambda X, rng: np.exp(X / X.std() / 2),
    "whole numbers": lambda X, rng: (X / 1.5).round(),
    "a rating": lambda X, rng: X.assign(stars=rng.integers(1, 4, len(X))),
    "a code that is seldom 1": lambda X, rng: X.assign(
        code=np.where(rng.random(len(X)) < 0.04, 1, 2 * rng.integers(2, size=len(X)))
    ),
    "a category": lambda X, rng: X.assign(town=rng.choice(list("abc"), len(X))),
    "mostly zeros": lambda X, rng: X.assign(
        debt=rng.gamma(4, size=len(X)) * (rng.random(len(X)) < 0.4)
    ),
    "irrelevant columns": lambda X, rng: X.join(
        pd.DataFrame(rng.normal(size=(len(X), 60))).add_prefix("noise")
    ),
    "a constant": lambda X, rng: X.assign(same=1),
    "copied rows": lambda X, rng: pd.concat([X] * 4),
}
