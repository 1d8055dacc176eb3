"""Cross-validation speed on the paper's five sets, against the same work done by others."""

import argparse
import shutil
import subprocess
import time
from functools import partial
from importlib.util import find_spec
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.growth import big_table
from subsplit import C50Classifier, SubclassClassifier, explore, load_sample, read_table
from subsplit.core.c50.sorting import sort_rows
from subsplit.core.cross_validation import hold_out
from subsplit.core.folds import Folds
from subsplit.locations import shipped
from subsplit.plots.report import render
from subsplit.study import layouts, paper, warm_up

FIVE = [load_sample(name) for name in paper.PUBLISHED.index]


def ours(n_jobs):
    for data in FIVE:
        hold_out(SubclassClassifier(scale=False), Folds.deal(data.X, data.y), n_jobs)


def split(X, y, seed):
    subclasses = np.empty(len(y), dtype=int)
    for code in (0, 1):
        means = KMeans(3, init="random", n_init=1, random_state=seed)
        subclasses[y == code] = 3 * code + means.fit_predict(X[y == code])
    return subclasses


def arrays(data):
    return data.X.to_numpy(float), (data.y == data.classes[1]).to_numpy(int)


def by_hand():
    """The boosted, weighted 3-3 scheme from scikit-learn's parts."""
    for X, y in map(arrays, FIVE):
        for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y):
            total = np.zeros(len(test))
            for version in range(5):
                tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
                model = AdaBoostClassifier(tree, n_estimators=10, random_state=version)
                chances = model.fit(X[train], split(X[train], y[train], version)).predict_proba(
                    X[test]
                )
                total += np.where(chances.argmax(axis=1) >= 3, 1, -1) * chances.max(axis=1)


def best_times(rounds, clock=time.perf_counter, **work):
    """Take turns, so that all meet the same noise, and keep each one's best time."""
    best = dict.fromkeys(work, np.inf)
    for _ in range(rounds):
        for name, run in work.items():
            start = clock()
            run()
            best[name] = min(best[name], clock() - start)
    return best.values()


def digits_times():
    """One boosted fit on the opening scene's ten subclasses, with the shortcuts and without."""
    digits = load_sample("digits")
    model = SubclassClassifier(n_subclusters=5, scale=False, random_state=0)
    y = model.fit(digits.X, digits.y).versions_[0].subclasses
    rows = sort_rows(digits.X.to_numpy(float))
    walked = rows._replace(most_plain_rows=len(y))
    fit = partial(C50Classifier(10)._fit_sorted, codes=y, classes=np.unique(y))
    return best_times(
        15, time.process_time, counted=partial(fit, rows), walked=partial(fit, walked)
    )


def report_seconds(rows):
    study = explore(read_table(big_table(20_000)), full=rows == "full")
    start = time.process_time()
    render(study, layouts.pca_layout(study))
    return time.process_time() - start


def report(what, mine, theirs):
    print(f"{what}: {theirs / mine:.1f}× ({mine:.3f} s against {theirs:.2f} s)", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="an Rscript with C50")
    parser.add_argument("--report", choices=["sample", "full"], help="time only the HTML report")
    options = parser.parse_args()
    rscript = options.rscript
    threadpool_limits(1)
    warm_up.compile_trees()
    if options.report:
        print(f"the report on 20,000 × 50: {report_seconds(options.report):.0f} CPU seconds")
        raise SystemExit
    counted, walked = digits_times()
    report("boosting on the digits, against the plain search alone", counted, walked)
    one, hand = best_times(3, time.process_time, one=lambda: ours(None), hand=by_hand)
    report("boosted 3-3, against scikit-learn by hand", one, hand)
    with Pool(2, threadpool_limits, [1]) as pool:
        one, two, both = best_times(
            15, one=lambda: ours(None), two=lambda: ours(2), both=lambda: pool.map(ours, [None] * 2)
        )
    report("two threads, against one", two, one)
    report("the machine's ceiling: a run in each of two processes", both / 2, one)
    if rscript:
        command = [rscript, Path(__file__).with_name("table1.R"), shipped("sample_data")]
        [mine] = best_times(3, ours=lambda: paper.reproduce(repeats=1))
        report("all of Table 1, against R's C50", mine, float(subprocess.check_output(command)))
    if find_spec("c50py"):
        import c50py

        sets = [(X, split(X, y, 0)) for X, y in map(arrays, FIVE)]
        [mine] = best_times(3, ours=lambda: [C50Classifier(10).fit(*each) for each in sets])
        [theirs] = best_times(
            1, c50py=lambda: [c50py.C5Classifier(trials=10).fit(*each) for each in sets]
        )
        report("one boosted fit on each set, against c50py", mine, theirs)
