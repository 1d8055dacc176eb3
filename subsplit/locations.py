"""Where the files that ship with subsplit are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """Find a top-level folder: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
