import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numba.core.event import install_recorder

from subsplit import compare, load_sample
from subsplit.cli import main
from subsplit.groups import projection
from subsplit.study.export import to_csv


@pytest.fixture
def train(mixed, tmp_path):
    X, y = mixed
    X.assign(id=np.arange(500, 620), **{"class": y}).to_csv(tmp_path / "train.csv", index=False)
    return str(tmp_path / "train.csv")


def test_compare_prints_the_librarys_numbers_as_json():
    command = [
        sys.executable,
        "-m",
        "subsplit",
        "compare",
        "wine",
        "--json",
        "--folds",
        "3",
        "-k",
        "2-1-3",
    ]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    wine = load_sample("wine")
    table = compare(
        wine.X, wine.y, folds=3, n_subclusters=dict(zip(wine.classes, [2, 1, 3], strict=True))
    ).table()
    assert {line["model"]: line["accuracy"] for line in printed["models"]} == pytest.approx(
        table["accuracy"].to_dict()
    )


def test_compare_a_file_and_a_uci_set(train, uci, capsys):
    assert (
        main(["compare", train, "--folds", "3", "--voting", "soft"])
        == main(["compare", "uci:1"])
        == 0
    )
    out, err = capsys.readouterr()
    assert all(
        words in out for words in ("120 rows, 3 features", "boosted, soft vote", "Toy: 30 rows")
    )
    assert "Set aside as ids or not features: “id”" in err


def test_predict_matches_columns_by_name(train, tmp_path, capsys):
    new = tmp_path / "new.csv"
    new.write_text("note,flag,colour,size\n=1+1,True,red,-1\nplain,False,blue,-1\n")
    assert main(["predict", train, str(new)]) == 0
    answers = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert answers["predicted class"].tolist() == answers["vote 5"].tolist() == ["yes", "no"]
    assert answers["subclass"].str.startswith(("yes · ", "no · ")).all()
    assert answers["note"].tolist() == ["'=1+1", "plain"]
    new.write_text("flag,size\nTrue,1\n")
    assert main(["predict", train, str(new)]) == 2
    assert "lack “colour”" in capsys.readouterr().err


def test_predict_prints_one_line_a_row_on_windows(train, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), newline="\r\n", write_through=True)
    monkeypatch.setattr("os.linesep", "\r\n")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["predict", train, train]) == 0
    printed = console.buffer.getvalue()
    assert printed.count(b"\r") == printed.count(b"\r\n") == 121


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "sonr"], "neither a file nor a sample"),
        (["compare", "sonar", "-k", "1-2-3"], "one for each"),
        (["compare", "FILE", "--label", "size"], "continuous"),
        (["compare", "FILE", "--label", "0"], "“size” is continuous"),
        (["compare", "FILE", "--label", "9"], "no column “9”"),
        (["compare", "iris", "--type", "x=date"], "--type is for files"),
        (["compare", "iris", "--ignore", "0", "1", "2", "3"], "No feature is left"),
        (["report", "FILE", "--output", "FILE"], "is an input"),
        (["report", "sonar", "--output", "no/such/folder.html"], "cannot be written"),
    ],
)
def test_a_mistake_gets_a_message(arguments, cause, train, capsys):
    assert main([train if each == "FILE" else each for each in arguments]) == 2
    assert cause in capsys.readouterr().err


def test_the_report_holds_verdicts_settings_and_versions(tmp_path):
    assert (
        main(["report", "wine", "--folds", "3", "-k", "2", "--output", str(tmp_path / "r.html")])
        == 0
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert all(
        words in page
        for words in ("the boosted tree", "2 in “cultivar A”", "scikit-learn 1.", "Forina")
    )


def test_text_that_begins_like_a_formula_stays_text():
    table = pd.DataFrame({"=head": ["=1+1", "+x", "-x", "@x", "\t=x", "ok"], "n": [-1.5] * 6})
    back = pd.read_csv(io.BytesIO(to_csv(table)))
    assert back["'=head"].tolist() == ["'=1+1", "'+x", "'-x", "'@x", "'\t=x", "ok"]
    assert back["n"].tolist() == [-1.5] * 6


@pytest.fixture(scope="module")
def cluster():
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**options) as local, Client(local, set_as_default=False) as client:
        yield local.scheduler_address, client


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "wine", "--json"],
        ["sweep", "wine", "--folds", "3", "--nested"],
        ["reproduce", "--repeats", "1"],
    ],
    ids=lambda command: command[0],
)
def test_a_dask_cluster_gives_exactly_the_serial_result(cluster, command, capsys):
    address, client = cluster

    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    assert main([*command, "--jobs", "1"]) == 0
    serial, before = capsys.readouterr().out, tasks_done()
    assert main([*command, "--scheduler", address]) == 0
    assert capsys.readouterr().out == serial
    assert tasks_done() > before


def test_warm_up_leaves_nothing_to_compile_for_small_or_big_maps(monkeypatch):
    scripts = []
    monkeypatch.setattr("subprocess.call", lambda command: scripts.append(command[-1]))
    assert main(["warm-up"]) == 0
    assert [script.name for script in scripts if script.is_file()] == ["rehearsal.py"]
    rng = np.random.default_rng(1)
    with install_recorder("numba:compile") as compiled:
        for rows in (100, 1_100, 2_000):
            points = rng.normal(size=(rows, 12))
            projection.umap(points, projection.NEIGHBOURS, projection.MIN_DISTANCE)
    assert {event.data["dispatcher"].__name__ for _, event in compiled.buffer} == set()
