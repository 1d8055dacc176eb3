"""Ten repeats of the paper's experiment, against the same with the real C5.0 program."""

from pathlib import Path

import pandas as pd

from subsplit.study import paper

if __name__ == "__main__":
    real = pd.read_csv(Path(__file__).parents[1] / "fixtures" / "c50_experiment.csv")
    run = paper.reproduce(repeats=10, n_jobs=-1)

    def ours(line):
        boosted = "B" if line.trials == 10 else "NB"
        if line.voting == "baseline":
            return run.results[line.data].score(f"C5.0-{boosted}")
        k = int(line.subclusters)
        return run.results[line.data].score(f"{k}-{k} W-{boosted}", voting=line.voting)

    real["ours"] = [100 * (1 - ours(line)) for line in real.itertuples()]
    gaps = (real["ours"] - real["error"]).abs()
    far = gaps > (1.5 * real["sd"]).clip(lower=2)
    print(f"Mean absolute difference {gaps.mean():.2f} points; largest {gaps.max():.2f}.")
    print(f"{(~far).sum()} of {len(real)} within 2 points or 1.5 sd.")
    if far.any():
        print(real[far].round(2).to_string())
    print(paper.claims_table(run).to_string(), paper.paper_verdict(run), sep="\n")
