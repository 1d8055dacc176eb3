"""Where the files that ship with subsplit are, and those that it keeps."""

import os
from pathlib import Path

import platformdirs


def shipped(folder: str) -> Path:
    """Find a top-level folder: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def cache_folder() -> Path:
    return Path(os.environ.get("SUBSPLIT_CACHE") or platformdirs.user_cache_dir("subsplit"))
