"""A fault in numba's cache costs only time."""

import importlib.util
import os
import sys

import numba
import platformdirs
import pytest

from subsplit.core.compiling import prepare_cache

SOURCE = """
import numba
from subsplit.core.compiling import kernel

@kernel()
def double(x):
    return 2 * x

@numba.vectorize(["int64(int64)"], cache=True)
def triple(x):
    return 3 * x
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Import some kernels anew, as the next process would."""
    (tmp_path / "doubling.py").write_text(SOURCE)

    def load():
        prepare_cache.cache_clear()
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        spec.loader.exec_module(module)
        return module

    with monkeypatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", "")
        numba.config.reload_config()
        yield load
    numba.config.reload_config()


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("share_kept", [0, 0.5])
def test_a_damaged_cache_is_compiled_afresh_and_mended(fresh, tmp_path, ending, share_kept):
    fresh().double(1)
    paths = list(tmp_path.rglob(f"*.{ending}"))
    assert len(paths) == 2
    for path in paths:
        content = path.read_bytes()
        path.write_bytes(content[: int(share_kept * len(content))].rstrip(b"."))
    mended = fresh()
    assert (mended.double(2), mended.triple(2)) == (4, 6)
    later = fresh().double
    assert later(3) == 6
    assert later.stats.cache_hits


@pytest.mark.parametrize("has_home", [True, False])
def test_the_code_and_the_home_folder_may_be_read_only(fresh, tmp_path, monkeypatch, has_home):
    (tmp_path / "__pycache__").write_text("in the way")
    home = tmp_path / ("home" if has_home else "__pycache__")
    monkeypatch.setattr(platformdirs, "user_cache_dir", lambda name: str(home))
    module = fresh()
    assert (module.double(2), module.triple(2)) == (4, 6)
    assert module.double.stats.cache_path.startswith(os.environ["NUMBA_CACHE_DIR"])
    assert os.environ["NUMBA_CACHE_DIR"].startswith(str(home)) == has_home
