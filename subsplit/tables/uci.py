"""Data sets from the UCI repository by name or number, kept on disk for offline use."""

import hashlib
import json
import re
import ssl
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

import certifi
import ucimlrepo.fetch

from subsplit.core.errors import DataError
from subsplit.locations import cache_folder
from subsplit.tables.cells import mostly_numbers
from subsplit.tables.dataset import Dataset
from subsplit.tables.formats.delimited import read_delimited
from subsplit.tables.formats.files import NOT_A_TABLE, decode, read_bytes
from subsplit.tables.reading import Choices, Guessed, to_dataset
from subsplit.tables.roles import is_whole
from subsplit.tables.samples import sample_for_uci
from subsplit.tables.table import Column, RawTable
from subsplit.writing import write_file

TIMEOUT = 30.0
FORMAT = 2
"""Of the JSON files in the cache. Format 1 is the same without "types", and is still read."""
UNTRUSTED = (
    "UCI's certificate could not be checked. A proxy on this network may stand in between: point "
    "SSL_CERT_FILE to its certificates, or download the file in a browser and open that."
)
SERVER_ERROR = "UCI's server answered with an error ({}). Try again later."
STALLED = 120
"""Seconds of silence after which even a download that nobody waits for is given up."""


def load_uci(
    name: str | int,
    *,
    label: Guessed = None,
    ignore: Sequence[Column] | None = None,
    timeout: float = TIMEOUT,
    group: Guessed = None,
    types: Mapping[Column, str] | None = None,
    **roles: Any,
) -> Dataset:
    """Load a UCI data set by its name or number, from the disk cache if it is there.

    The other options, and further `roles` such as `cluster_on`, are those of `read_table`.
    """
    choices = Choices(label, ignore, group, types, **roles)
    return to_dataset(open_uci(name, timeout), choices)


def open_uci(name: str | int, timeout: float = TIMEOUT) -> RawTable:
    query = str(name).strip()
    if not query or (query.isdecimal() and int(query) == 0):
        raise DataError("Give a UCI data set's name or number, such as Iris or 53.")
    notes: list[str] = []
    try:
        stored = json.loads(_path(query).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        try:
            stored, notes = _within(timeout, query)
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
        notes=[f"UCI data set {stored['id']}, “{stored['name']}”.", *notes, *table.notes[1:]],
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
    name = hashlib.sha256(query.casefold().encode()).hexdigest()[:24]
    return cache_folder() / "uci" / f"{name}.json"


def _within(timeout: float, query: str) -> tuple[dict[str, Any], list[str]]:
    """Download in a thread that we can walk away from. It fills the cache for the next try."""
    outcome: Future[tuple[dict[str, Any], list[str]]] = Future()

    def work() -> None:
        try:
            stored = _download(query)
            outcome.set_result((stored, _store(query, stored)))
        except Exception as error:  # A broken answer can cause any kind.
            message = f"UCI's answer for “{query}” could not be read: {error!r}."
            outcome.set_exception(error if isinstance(error, DataError) else DataError(message))

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(timeout)
    except TimeoutError:
        raise DataError(
            f"UCI did not send “{query}” within {timeout:g} seconds. Try again in a moment, "
            "or download the file and open that."
        ) from None


def _download(query: str) -> dict[str, Any]:
    """Ask as UCI's client does, but keep the file's own text, which it would parse with pandas."""
    unknown = f"UCI has no data set “{query}”. Check the name, or use its number."
    asked = f"{'id' if query.isdecimal() else 'name'}={quote(query)}"
    answer = json.loads(_get(f"{ucimlrepo.fetch.API_BASE_URL}?{asked}", query, if_absent=unknown))
    if answer["status"] >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise DataError(SERVER_ERROR.format(answer["status"]))
    if answer["status"] != HTTPStatus.OK:
        raise DataError(unknown)
    about = answer["data"]
    if not str(about["data_url"]).startswith(("https://", "http://")):
        raise DataError(f"UCI offers “{query}” only as files. Download them, and open those.")
    failed = f"UCI has “{query}”, but the download failed. Try again."
    text = decode(_get(about["data_url"], query, if_absent=failed))
    if not text.strip() or re.match(NOT_A_TABLE, text):
        raise DataError(failed)
    return {
        "format": FORMAT,
        "id": about["uci_id"],
        "name": about["name"],
        "roles": {column["name"]: column["role"] for column in about["variables"]},
        "types": {column["name"]: column.get("type") or "" for column in about["variables"]},
        "csv": text,
    }


def _get(address: str, query: str, if_absent: str) -> bytes:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Some Pythons come without any.
    try:
        with urlopen(address, timeout=STALLED, context=context) as response:
            content = read_bytes(response)[0]
            if response.length:
                raise DataError(f"The download of “{query}” was cut off. Try again.")
            return content
    except HTTPError as error:
        is_absent = error.code == HTTPStatus.NOT_FOUND
        raise DataError(if_absent if is_absent else SERVER_ERROR.format(error.code)) from error
    except OSError as error:
        if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
            raise DataError(UNTRUSTED) from error
        raise DataError(f"UCI cannot be reached, and “{query}” is not stored here yet.") from error


def _store(query: str, stored: dict[str, Any]) -> list[str]:
    """Write to the cache, and return a note if that fails."""
    try:
        _path(query).parent.mkdir(parents=True, exist_ok=True)
        for key in {query, str(stored["id"]), stored["name"]}:
            write_file(_path(key), json.dumps(stored).encode())
    except (OSError, DataError):
        return ["It could not be stored for offline use. Set SUBSPLIT_CACHE to a writable folder."]
    return []
