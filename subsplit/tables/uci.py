"""Data sets from the UCI repository by name or number, kept on disk for offline use."""

import hashlib
import json
import os
import ssl
import tempfile
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs
import ucimlrepo.fetch

from subsplit.core import limits
from subsplit.core.errors import DataError
from subsplit.tables.cells import mostly_numbers
from subsplit.tables.dataset import Dataset
from subsplit.tables.formats.delimited import read_delimited
from subsplit.tables.reading import Choices, Guessed, to_dataset
from subsplit.tables.roles import is_whole
from subsplit.tables.samples import sample_for_uci
from subsplit.tables.table import Column, RawTable

TIMEOUT = 30.0
FORMAT = 2
"""Of the JSON files in the cache. Format 1 is the same without "types", and is still read."""
UNTRUSTED = (
    "UCI's certificate could not be checked. A proxy on this network may stand in between: "
    "download the file in a browser, and open that."
)
NO_CERTIFICATES = (
    "UCI's certificate could not be checked, because this Python has no root certificates that "
    "vouch for it. With Python from python.org on a Mac, run “Install Certificates.command” in "
    "its folder under Applications. Elsewhere, point SSL_CERT_FILE to your network's certificates."
)


def load_uci(
    name: str | int,
    *,
    label: Column | None = None,
    ignore: Sequence[Column] | None = None,
    timeout: float = TIMEOUT,
    group: Guessed = None,
    types: Mapping[Column, str] | None = None,
) -> Dataset:
    """Load a UCI data set by its name or number, from the disk cache if it is there.

    The other options are those of `read_table`.
    """
    return to_dataset(open_uci(name, timeout), Choices(label, ignore, group, types))


def open_uci(name: str | int, timeout: float = TIMEOUT) -> RawTable:
    query = str(name).strip()
    if not query or (query.isdecimal() and int(query) == 0):
        raise DataError("Give a UCI data set's name or number, such as Iris or 53.")
    try:
        stored = json.loads(_path(query).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        try:
            stored = _within(timeout, query)
        except DataError as error:
            if sample := sample_for_uci(query):
                raise DataError(f"{error} It works offline as the sample “{sample}”.") from error
            raise
    table = read_delimited(stored["csv"], header=True)
    declared = {name.strip(): kind for name, kind in stored.get("types", {}).items()}
    table = table.retype(_types(table, declared))
    roles = {name.strip(): role for name, role in stored["roles"].items()}
    return replace(
        table,
        name=stored["name"],
        notes=[f"UCI data set {stored['id']}, “{stored['name']}”.", *table.notes[1:]],
        labels=[name for name in table.frame if roles.get(name) == "Target"],
        ignored=[name for name in table.frame if roles.get(name) in ("ID", "Other")],
        ids=[name for name in table.frame if roles.get(name) == "ID"],
    )


def _types(table: RawTable, declared: dict[str, str | None]) -> dict[str, str]:
    """Follow UCI's types, except where a column plainly holds something else."""
    types = {}
    for name, column in table.frame.items():
        kind = declared.get(name)
        if kind == "Categorical" and is_whole(column):
            types[name] = "category"
        elif kind in ("Integer", "Continuous") and column.dtype == "str":
            types[name] = "number" if mostly_numbers(column.dropna()) else table.types[name]
    return types


def _path(query: str) -> Path:
    cache = os.environ.get("SUBSPLIT_CACHE") or platformdirs.user_cache_dir("subsplit")
    return Path(cache, "uci", f"{hashlib.sha256(query.casefold().encode()).hexdigest()[:24]}.json")


def _within(timeout: float, query: str) -> dict[str, Any]:
    """The client sets no time-out, so it runs in a thread that we can walk away from.

    A slow download carries on there, and is in the cache for the next try.
    """
    outcome: Future[dict[str, Any]] = Future()

    def work() -> None:
        try:
            outcome.set_result(_download(query))
        except DataError as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout)
    except TimeoutError:
        raise DataError(
            f"UCI did not send “{query}” within {timeout:g} seconds. Try again in a moment, "
            "or download the file and open that."
        ) from None


def _download(query: str) -> dict[str, Any]:
    try:
        how = {"id": int(query)} if query.isdecimal() else {"name": query}
        found = ucimlrepo.fetch.fetch_ucirepo(**how)
    except Exception as error:  # The client lets through whatever a broken answer causes.
        raise DataError(_problem(error, query)) from error
    limits.check_shape(*found.data.original.shape)
    variables = found.variables.fillna("").to_dict("records")
    stored = {
        "format": FORMAT,
        "id": found.metadata.uci_id,
        "name": found.metadata.name,
        "roles": {row["name"]: row["role"] for row in variables},
        "types": {row["name"]: row.get("type", "") for row in variables},
        "csv": found.data.original.convert_dtypes().to_csv(index=False, lineterminator="\n"),
    }
    try:
        _path(query).parent.mkdir(parents=True, exist_ok=True)
        for key in {query, str(stored["id"]), stored["name"]}:
            with tempfile.NamedTemporaryFile("w", dir=_path(query).parent, delete=False) as file:
                json.dump(stored, file)
            os.replace(file.name, _path(key))
    except OSError as error:
        advice = "Set SUBSPLIT_CACHE to a writable folder."
        raise DataError(f"“{query}” cannot be stored: {error.strerror}. {advice}") from error
    return stored


def _problem(error: Exception, query: str) -> str:
    """The client raises its own error while it handles urllib's, which holds the reason."""
    if isinstance(getattr(error.__context__, "reason", None), ssl.SSLCertVerificationError):
        return UNTRUSTED if isinstance(error, OSError) else NO_CERTIFICATES
    if isinstance(error, OSError):
        return f"UCI cannot be reached, and “{query}” is not stored here yet."
    if not isinstance(error, ucimlrepo.fetch.DatasetNotFoundError):
        return f"UCI's answer for “{query}” could not be read. Try again."
    if "Error reading data" in str(error):
        return f"UCI has “{query}”, but the download failed. Try again."
    if "not available for import" in str(error):
        return f"UCI offers “{query}” only as files. Download them, and open those."
    return f"UCI has no data set “{query}”. Check the name, or use its number."
