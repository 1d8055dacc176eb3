import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from studying import with_setup
from subsplit import DataError, Dataset, explore, open_study, read_table
from subsplit.cli import main
from subsplit.core import limits
from subsplit.groups import projection
from subsplit.study import layouts
from subsplit.study.base import BaseStudy
from subsplit.study.export import rows_table, to_csv

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.subsplit"


@pytest.fixture(autouse=True)
def no_umap(monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)


def clinic():
    """A study with every role, a skipped row, left-out records, and edits in two views."""
    rng, lines = np.random.default_rng(0), ["patient id,e0,e1,site,seen,remark,model,kind"]
    for row in range(48):
        e0, e1 = rng.normal(size=2).round(2) + 6 * (row // 4 % 2)
        kind = "" if row == 5 else "abcd"[row % 4]
        seen = f"2024-01-{row % 28 + 1:02}"
        lines.append(f"{row // 2:04},{e0:.2f},{e1:.2f},{row % 3},{seen},=note {row},b,{kind}")
    lines.insert(10, ",,,,,,,")
    roles = dict(predictions="model", text="remark", cluster_on=["e*"], types={"site": "category"})
    data = read_table("\n".join(lines).encode(), label="kind", **roles)
    study = explore(data.regroup({"b": "a", "d": None}), n_subclusters=2, folds=3, n_versions=2)
    other = with_setup(study, k=(3,)).merge(["a 1", "a 2"])
    return with_setup(other, k=(2,)).rename("a 1", "größer").assign([2, 6], "odd ones")


def test_a_study_comes_back_whole(tmp_path):
    study = clinic()
    study.save(tmp_path / "one.subsplit")
    again = open_study(tmp_path / "one.subsplit")
    assert (again.setup, again.view) == (study.setup, study.view)
    assert again.data.digest == study.data.digest
    assert again.data.notes == study.data.notes
    assert again.data.predicted().equals(study.data.predicted())
    assert again.undo().labels.equals(study.undo().labels)
    assert with_setup(again, k=(3,)).labels.equals(with_setup(study, k=(3,)).labels)
    before, after = (to_csv(rows_table(each, layouts.best_layout(each))) for each in (study, again))
    assert before == after
    assert '"0003"' in after.decode()
    assert '"größer"' in after.decode()
    assert [path.name for path in tmp_path.iterdir()] == ["one.subsplit"]


def test_format_1_opens_and_is_used_as_stored(monkeypatch):
    monkeypatch.setattr(BaseStudy, "_unedited", None)
    monkeypatch.setattr(projection, "pca", None)
    study = open_study(FORMAT_1)
    assert study.labels.value_counts().to_dict() == {
        "größer": 12,
        "a 2": 11,
        "c 1": 5,
        "c 2": 5,
        "odd ones": 2,
    }
    assert study.labels[[2, 6]].tolist() == ["odd ones"] * 2
    assert layouts.best_layout(study).xy[0] == pytest.approx([-1.364, 0.045], abs=1e-3)
    data = study.data
    assert (data.groups.name, data.text, data.predictions) == ("patient id", "remark", "model")
    assert (data.cluster_on, len(data.records())) == (("e0", "e1"), 48)
    assert data.extra["patient id"].iloc[2] == "0001"
    assert data.types == {"e0": "number", "e1": "number", "site": "category", "seen": "date"}


def test_a_notebooks_own_index_names_and_settings_are_kept(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), [f"r{n}" for n in range(40)])
    X["mixed"] = pd.Series([1, "x"] * 20, X.index)
    data = Dataset(X, pd.Series([True, False] * 20, X.index))
    study = explore(data, n_subclusters=12, folds=30, random_state=2**31).assign(["r3"], "own")
    study.save(tmp_path / "s")
    again = open_study(tmp_path / "s")
    assert again.labels.equals(study.labels)
    assert (list(again.data.X), again.setup) == ([0, 1, "mixed"], study.setup)


def test_an_index_of_numbers_and_text_is_kept(tmp_path):
    table = pd.DataFrame({"x": np.arange(20) / 3, "class": [None, "a", "b", "a", "b"] * 4})
    study = explore(read_table(table.set_axis(["102b", "7", 7, *range(100, 117)])), n_subclusters=2)
    study.save(tmp_path / "s")
    again = open_study(tmp_path / "s")
    assert again.labels.equals(study.labels)
    assert again.data.records().equals(study.data.records())


def test_stored_columns_go_by_their_names():
    table = pd.read_parquet(io.BytesIO(zipfile.ZipFile(FORMAT_1).read("table.parquet")))
    turned = open_study(altered(table=table.iloc[:, ::-1].to_parquet()))
    assert turned.data.records().equals(open_study(FORMAT_1).data.records())
    with pytest.raises(DataError, match="damaged"):
        open_study(altered(table=table.rename(columns={"e0": "other"}).to_parquet()))


def altered(change=None, **parts):
    old, file = zipfile.ZipFile(FORMAT_1), io.BytesIO()
    about = json.loads(old.read("study.json"))
    if change:
        change(about)
    with zipfile.ZipFile(file, "w") as new:
        new.writestr("study.json", parts.get("study", json.dumps(about)))
        for name in old.namelist()[1:]:
            if (content := parts.get(Path(name).stem, old.read(name))) is not None:
                new.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "not a saved study"),
        (lambda: b"a,b\n1,x\n", "not a saved study"),
        (lambda: altered(study="[1]"), "not a saved study"),
        (lambda: altered(lambda about: about.update(format=4)), "newer subsplit.*format 4"),
        (lambda: FORMAT_1.read_bytes()[:-300], "damaged"),
        (lambda: altered(study="{"), "damaged"),
        (lambda: altered(map=None), "damaged"),
        (lambda: altered(table=b"PAR1"), "damaged"),
        (lambda: altered(subclasses=pd.DataFrame({"0": [0, 1]}).to_parquet()), "damaged"),
        (lambda: altered(lambda about: about["setup"].update(learner="other")), "damaged"),
        (lambda: altered(lambda about: about["setup"].update(folds="3")), "damaged"),
        (lambda: altered(lambda about: about["data"].update(text="gone")), "damaged"),
        (lambda: altered(lambda about: about["subclasses"][1]["edits"][0].clear()), "damaged"),
    ],
)
def test_a_bad_file_names_the_cause(make, cause):
    with pytest.raises(DataError, match=cause):
        open_study(make())


def test_a_flipped_byte_is_noticed_or_harmless():
    content, rng = FORMAT_1.read_bytes(), np.random.default_rng(0)
    whole = open_study(content)
    for at in [*rng.integers(len(content), size=30), *range(len(content) - 120, len(content), 2)]:
        flipped = content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :]
        try:
            study = open_study(flipped)
        except DataError:
            continue
        assert study.data.digest == whole.data.digest
        assert study.data.records().equals(whole.data.records())
        assert study.data.places is not None


def test_the_limits_hold_and_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    study, path = open_study(FORMAT_1), tmp_path / "s.subsplit"
    path.write_bytes(b"older")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DataError, match="No space left"):
        study.save(path)
    monkeypatch.setitem(limits.LIMITS, "rows", 20)
    with pytest.raises(DataError, match="too big to open again"):
        study.save(path)
    with pytest.raises(DataError, match="limit of 20 rows"):
        open_study(FORMAT_1)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"older"]


def test_a_command_takes_a_study_with_its_setup_and_names(tmp_path, capsys):
    study, new = open_study(FORMAT_1), tmp_path / "new.csv"
    study.data.X.to_csv(new, index=False)
    assert main(["predict", str(FORMAT_1), str(new)]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    right = table["predicted class"].to_numpy() == study.data.y.to_numpy()
    assert right.sum() > 20
    assert table["subclass name"][right].tolist() == study.labels[right].tolist()
    assert "vote 2" in table
    assert "vote 3" not in table
    assert main(["predict", str(FORMAT_1), str(new), "--versions", "5"]) == 0
    assert "vote 5" in capsys.readouterr().out
    assert main(["predict", str(FORMAT_1), str(new), "--label", "site"]) == 2
    with pytest.raises(DataError, match="saved study, not a table"):
        read_table(FORMAT_1)
