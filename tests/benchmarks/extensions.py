"""Error in percent: the subspace tree on the five sets, and other learners on the digits."""

import warnings

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.recommended import FIVE, errors
from subsplit import SubclassClassifier, SubspaceTreeClassifier, load_sample, make_learner
from subsplit.core.classifier import without_subclasses
from subsplit.core.learners import LEARNERS

TREES = {
    "valley depth (default)": SubspaceTreeClassifier(),
    "variance removed": SubspaceTreeClassifier(inhomogeneity="variance"),
    "valley floors only": SubspaceTreeClassifier(valleys_only=True),
    "w = 0": SubspaceTreeClassifier(structure_weight=0),
    "logistic regression alone": make_learner("logistic"),
    "plain tree": make_learner("tree"),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    models = {name: without_subclasses(model) for name, model in TREES.items()}
    table = pd.DataFrame({name: errors(load_sample(name), models, 3) for name in FIVE})
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string(), flush=True)
    for learner in LEARNERS.values():
        name, make = learner.label, learner.make
        pair = {"alone": without_subclasses(make()), "k = 5": SubclassClassifier(make(), 5)}
        found = errors(load_sample("digits"), pair, 1)
        print(f"{name}: {found['alone']:.1f} alone, {found['k = 5']:.1f} with k = 5", flush=True)
