"""A fault in numba's cache costs only time."""

import importlib.util
import os
import sys
import tempfile

import numba
import pytest

SOURCE = "from subsplit.core.compiling import kernel\n@kernel()\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Import a kernel anew, as the next process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "doubling.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        spec.loader.exec_module(module)
        return module.double

    return load


def refuse(*args, **options):
    raise PermissionError("Read-only file system")


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("share_kept", [0, 0.5])
def test_a_damaged_cache_is_compiled_afresh_and_mended(fresh, tmp_path, ending, share_kept):
    fresh()(1)
    [path] = tmp_path.rglob(f"*.{ending}")
    content = path.read_bytes()
    path.write_bytes(content[: int(share_kept * len(content))])
    assert fresh()(2) == 4
    later = fresh()
    assert later(3) == 6
    assert later.stats.cache_hits


def test_a_cache_whose_files_cannot_be_written_is_done_without(fresh, monkeypatch):
    double = fresh()
    monkeypatch.setattr(os, "replace", refuse)
    assert double(2) == 4


def test_no_folder_need_be_writable(fresh, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # How numba tries each folder.
    double = fresh()
    assert double(2) == 4
    assert double.stats.cache_path is None
