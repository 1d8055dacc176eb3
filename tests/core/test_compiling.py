"""numba's cache is never stale, and a fault in it costs only time."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import numba
import platformdirs
import pytest

import subsplit
from subsplit.core.compiling import fingerprint, prepare_cache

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
        fingerprint.cache_clear()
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


def test_a_change_in_another_file_is_compiled_in(fresh, tmp_path, monkeypatch):
    source = SOURCE.replace("import numba", "import numba\nfrom factors import TWO")
    (tmp_path / "doubling.py").write_text(source.replace("2 * x", "TWO * x"))
    monkeypatch.syspath_prepend(tmp_path)
    for factor in (2, 20):
        (tmp_path / "factors.py").write_text(f"TWO = {factor}")
        assert fresh().double(1) == factor
        del sys.modules["factors"]
    assert len(list(tmp_path.rglob("doubling.double*.nbi"))) == 1


def test_kernels_import_nothing_that_their_fingerprint_misses():
    root = Path(subsplit.__file__).parent
    texts = {path: path.read_text(encoding="utf-8") for path in root.rglob("*.py")}
    compiled = [path for path in texts if re.search("@(kernel|subroutine|inlined)", texts[path])]
    assert compiled
    for path in compiled:
        package = ".".join(path.parent.relative_to(root.parent).parts)
        for module in re.findall(r"^from (subsplit\S*) import", texts[path], re.MULTILINE):
            assert module == "subsplit.core.compiling" or module.rpartition(".")[0] == package


def test_the_warm_up_loads_only_the_kernels_and_leaves_a_fit_nothing_to_compile():
    code = """
import sys
import subsplit.cli
print("numpy" in sys.modules)
from subsplit.study import warm_up
warm_up.compile_trees()
print("sklearn" in sys.modules, "pandas" in sys.modules)
from subsplit.core import kmeans
kernels = [kmeans.lloyd, kmeans.first_distinct]
kernels += [warm_up.boost, warm_up.find_leaves, warm_up.add_up_votes]
print(*(len(kernel.signatures) for kernel in kernels))
data = subsplit.load_sample("iris")
subsplit.compare(data.X, data.y, folds=2)
print(*(len(kernel.signatures) for kernel in kernels), "sklearn" in sys.modules)
"""
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert lines == ["False", "False False", "1 1 1 1 1", "1 1 1 1 1 True"]
