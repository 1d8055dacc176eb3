"""UCI, by way of a stand-in on this machine. SUBSPLIT_TEST_UCI=1 also asks the real service."""

import json
import os
import ssl
from urllib.error import URLError

import pytest

from subsplit import DataError, load_uci


def test_uci_by_name_then_offline_by_number(uci):
    online = load_uci("toy")
    assert (online.name, list(online.X), online.y.name, list(online.extra)) == (
        "Toy",
        ["a", "b"],
        "kind",
        ["key", "other"],
    )
    uci.shutdown()
    uci.server_close()
    assert load_uci(1).digest == load_uci("Toy").digest == online.digest
    with pytest.raises(DataError, match="cannot be reached"):
        load_uci(2)


def test_a_cache_file_of_format_1_opens(uci, tmp_path):
    stored = """{"format": 1, "id": 53, "name": "Iris", "roles": {"k": "Target"},
                 "csv": "a,k\\n1.5,x\\n2.5,y\\n"}"""
    (tmp_path / "uci").mkdir()
    (tmp_path / "uci" / "2858dcd1057d3eae7f7d5f78.json").write_text(stored)
    assert load_uci(53).y.tolist() == ["x", "y"]
    assert not uci.requests


def test_uci_with_several_targets_or_none(uci):
    with pytest.raises(DataError, match="“kind”, “other”"):
        load_uci(2)
    assert list(load_uci(2, label="other").extra) == ["key", "kind"]
    assert "taken to be “kind”" in " ".join(load_uci(3).notes)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("nothing", "no data set"),
        (4, "only as files"),
        (5, "download failed"),
        (6, "within 1 seconds"),
        (7, "could not be read"),
        (" ", "name or number"),
    ],
)
def test_each_uci_failure_has_its_own_message(uci, query, cause):
    with pytest.raises(DataError, match=cause):
        load_uci(query, timeout=1 if query == 6 else 20)


def test_declared_types_are_used_and_kept_in_the_cache(uci, tmp_path):
    assert load_uci(8, ignore=["other"]).X.dtypes["key"] == "str"
    stored = json.loads(next((tmp_path / "uci").iterdir()).read_text())
    assert (stored["format"], stored["types"]["key"]) == (2, "Categorical")
    assert load_uci(8, ignore=["other"], types={"key": "number"}).X["key"].max() == 29


def test_an_untrusted_certificate_is_named_with_its_cure(uci, monkeypatch):
    def refuse(*args, **options):
        raise URLError(ssl.SSLCertVerificationError(1, "unable to get local issuer certificate"))

    monkeypatch.setattr("subsplit.tables.uci.urlopen", refuse)
    with pytest.raises(DataError, match="SSL_CERT_FILE"):
        load_uci("toy")


def test_a_server_error_is_told_from_a_server_out_of_reach(uci, monkeypatch):
    monkeypatch.setattr(uci.RequestHandlerClass, "do_GET", lambda self: self.send_error(503))
    with pytest.raises(DataError, match=r"server answered with an error \(503\)"):
        load_uci(1)


def test_an_unexpected_error_is_no_time_out(uci, monkeypatch):
    monkeypatch.setattr("subsplit.tables.uci._store", lambda *given: 1 / 0)
    with pytest.raises(DataError, match="could not be read: ZeroDivisionError"):
        load_uci(1)


def test_the_files_own_text_is_read(uci, monkeypatch):
    table = uci.RequestHandlerClass.TABLE.replace(",x,", ",1.1,").replace(",y,", ",1.10,")
    table = table.replace(",p\n", ",None\n").replace(",q\n", ",NaN\n")
    monkeypatch.setattr(uci.RequestHandlerClass, "TABLE", table)
    data = load_uci(1, ignore=["key"], cluster_on=["a"])
    assert (data.classes, data.cluster_on) == (["1.1", "1.10"], ("a",))
    assert data.X["other"].fillna("gap").tolist()[:3] == ["None", "gap", "r"]


def test_a_cache_that_cannot_be_written_costs_only_a_note(uci, tmp_path):
    (tmp_path / "uci").write_text("in the way")
    data = load_uci(1)
    assert len(data.y) == 30
    assert "could not be stored" in data.notes[1]


@pytest.mark.skipif(not os.environ.get("SUBSPLIT_TEST_UCI"), reason="set SUBSPLIT_TEST_UCI=1")
class TestTheRealService:
    @pytest.fixture(autouse=True)
    def empty_cache(self, tmp_path, monkeypatch):
        monkeypatch.setenv("SUBSPLIT_CACHE", str(tmp_path))

    def test_a_known_name(self):
        iris = load_uci("Iris")
        assert (iris.X.shape, len(iris.classes)) == ((150, 4), 3)

    def test_an_unknown_name(self):
        with pytest.raises(DataError, match="has no data set"):
            load_uci("There is no such set")

    def test_a_set_that_has_only_files(self):
        with pytest.raises(DataError, match="only as files"):
            load_uci(113)  # Twenty Newsgroups
