"""Plant two mistakes in real groups, and see whether `check_clustering` names them.

    python -m benchmarks.clusterings FOLDER

Each CSV file in the folder ends in a class, which is not used, and the known group.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from subsplit import check_clustering


def trials(path):
    table = pd.read_csv(path)
    X = table.iloc[:, :-2]
    known = table.iloc[:, -1].astype(str)
    large = sorted(name for name, size in known.value_counts().items() if size >= 25)
    if len(large) < 4:
        return
    points = scale(pd.get_dummies(X).astype(float))
    for seed in range(3):
        cut, first, second = np.random.default_rng(seed).permutation(large)[:3]
        labels = known.replace([first, second], "joined")
        along = PCA(1, random_state=0).fit_transform(points[known == cut])[:, 0]
        labels[known == cut] = np.where(along < np.median(along), "left", "right")
        check = check_clustering(X, labels, random_state=0)
        untouched = set(known) - {cut, first, second}
        yield {
            "cut pair first": check.merges[:1] == [("left", "right")],
            "joined one split": "joined" in check.splits,
            "others split": np.mean([name in check.splits for name in untouched]),
        }


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.csv*"))
    print(pd.DataFrame([trial for path in paths for trial in trials(path)]).mean().round(2))
