import json

import numpy as np
import pandas as pd
import pytest

from subsplit import explore, find_subclasses, load_sample
from subsplit.cli import main
from subsplit.study import layouts


@pytest.fixture
def table(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)).round(3), columns=[*"ab"])
    frame[:40] += 10
    frame["class"] = ["=two"] * 100 + ["one"] * 100
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def test_find_prints_and_writes_the_librarys_groups(table, tmp_path, capsys):
    assert main(["find", str(table), "--json", "--output", str(tmp_path / "rows.csv")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["verdict"] == "Found 2 separate groups in “=two”."
    assert [(each["k"], each["grade"]) for each in printed["classes"]] == [
        (2, "separate"),
        (1, "none"),
    ]
    rows, frame = pd.read_csv(tmp_path / "rows.csv"), pd.read_csv(table)
    found = find_subclasses(frame[["a", "b"]], frame["class"], random_state=0)
    assert (pd.factorize(rows["found group"], sort=True)[0] == found.labels).all()
    assert rows["found group"][0].startswith("'=two")
    assert rows["grade"].tolist() == ["separate"] * 100 + ["none"] * 100


def test_find_in_words(table, capsys):
    assert main(["find", str(table), "--seed", "3"]) == 0
    printed = capsys.readouterr().out
    assert "60 rows, mostly" in printed and "“one”: no sign of groups." in printed


def test_find_never_overwrites_its_input(table, capsys):
    assert main(["find", str(table), "--output", str(table)]) == 2
    assert "is an input" in capsys.readouterr().err


def test_the_output_has_the_format_of_its_ending_or_is_refused(table, tmp_path, capsys):
    assert main(["find", str(table), "--output", str(tmp_path / "rows.xlsx")]) == 2
    assert "End --output in .csv or .tsv" in capsys.readouterr().err
    assert not (tmp_path / "rows.xlsx").exists()
    assert main(["find", str(table), "--output", str(tmp_path / "rows.TSV")]) == 0
    assert list(pd.read_csv(tmp_path / "rows.TSV", sep="\t"))[:4] == ["row", "a", "b", "class"]
    assert "gets an apostrophe" in capsys.readouterr().err


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_bar_is_drawn_only_on_a_terminal(table, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    assert main(["find", str(table)]) == 0
    assert ("%|" in capsys.readouterr().err) == is_terminal


def test_check_grades_a_column_and_find_needs_no_label(tmp_path, capsys):
    points = np.random.default_rng(0).normal(size=(150, 3)) + 9 * np.eye(3).repeat(50, axis=0)
    table = pd.DataFrame(points, columns=list("abc")).assign(
        own=np.repeat([-1, 0, 1], [2, 48, 100])
    )
    table.to_csv(path := str(tmp_path / "own.csv"), index=False)
    assert main(["check", path, "--clustering", "own", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["grade"], result["splits"], result["noise"]) == ("separate", ["1"], 2)
    assert [cluster["rows"] for cluster in result["clusters"]] == [48, 100]
    assert main(["check", path, "--clustering", "own"]) == 0
    assert "Split “1”, to make 3 clusters." in capsys.readouterr().out
    assert main(["find", path, "--no-label", "--ignore", "own"]) == 0
    assert "Found 3 separate groups." in capsys.readouterr().out


def test_check_knows_a_saved_study_by_its_content(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)
    explore(load_sample("iris").with_roles(clustering="species")).save(tmp_path / "irises")
    assert main(["check", str(tmp_path / "irises")]) == 0
    assert "Grade: " in capsys.readouterr().out


def test_check_without_a_clustering_checks_the_subclasses(capsys):
    assert main(["check", "xor", "-k", "1", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (sorted(result["splits"]), result["advised_k"]) == (["A 1", "B 1"], 4)
