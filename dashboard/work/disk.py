"""The samples' results on disk. Only a rehearsal writes them, so no visitor's table gets here."""

import hashlib
import pickle
import shutil
import sys
from collections.abc import Hashable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import subsplit
from subsplit.locations import cache_folder
from subsplit.writing import write_file

SOURCES = (Path(subsplit.__file__).parent, Path(__file__).parents[1])
LIBRARIES = ("numba", "numpy", "pandas", "pillow", "scikit-learn", "scipy", "umap-learn")


@cache
def code_version() -> str:
    """A fingerprint of all the code that a result can depend on."""
    digest = hashlib.sha256(repr([sys.version, *map(version, LIBRARIES)]).encode())
    for folder in SOURCES:
        for path in sorted(folder.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _folder() -> Path:
    return cache_folder() / "results" / code_version()


def _path(key: Hashable) -> Path:
    return _folder() / hashlib.sha256(repr(key).encode()).hexdigest()


def load(key: Hashable) -> Any:
    """Return a task's result, or None."""
    try:
        return pickle.loads(_path(key).read_bytes())
    except Exception:  # Usually there is no file. A damaged pickle can raise any kind.
        return None


def save(key: Hashable, value: Any) -> None:
    write_file(_path(key), pickle.dumps(value))


def prepare() -> None:
    """Make this version's folder, and delete the others."""
    _folder().mkdir(parents=True, exist_ok=True)
    for other in set(_folder().parent.iterdir()) - {_folder()}:
        shutil.rmtree(other, ignore_errors=True)
