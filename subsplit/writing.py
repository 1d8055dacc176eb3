"""The one way in which subsplit writes a file."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from subsplit.core.errors import DataError


def destination(name: str | os.PathLike[str]) -> Path:
    """Check where a file is to go, before any work is done."""
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise DataError(f"“{path}” cannot be written: name a file in a folder that exists.")
    if path.exists() and not os.access(path, os.W_OK):
        raise DataError(f"“{path}” cannot be written: it is read-only.")
    return path


def write_file(name: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the destination and then rename, so that a failure leaves an older file whole.

    A link is followed, and the older file's permissions stay.
    """
    path = destination(name)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise DataError(f"“{path}” cannot be written: {error.strerror}.") from error


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.touch(0o600 if path.exists() else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            with suppress(OSError, AttributeError):  # Not everyone may, and Windows has no chown.
                os.chown(draft, -1, path.stat().st_gid)
                os.chown(draft, path.stat().st_uid, -1)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
