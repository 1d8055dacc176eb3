"""The memory that all visitors' tables share, and how long those of an absent visitor are kept."""

import asyncio
import os
import pickle
import threading
import time
import weakref
from dataclasses import dataclass, replace
from typing import Any, cast

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from state.visitor import Visitor
from subsplit import DataError
from subsplit.core.limits import MEGABYTE

BUDGET = int(os.environ.get("SUBSPLIT_ROOM_MB", "1500")) * MEGABYTE
LESSON = 90 * 60
"""Seconds. A closed page cannot be told from a sleeping laptop, so both are waited for."""


@dataclass
class Seat:
    visitor: weakref.ref[Visitor]
    session: str
    size: int = 0
    away_since: float | None = None
    digests: frozenset[str] = frozenset()
    """Of the data that they have opened, by which its shared results can be found."""


class Room:
    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._lock = threading.Lock()
        self._freed: set[str] = set()

    def admit(self, visitor: Visitor, **changes: Any) -> None:
        """Give a visitor other `tables`, another `question` or other `new_rows`, or refuse.

        Those who are away give up their room for it, the longest away first.
        """
        wanted = replace(visitor, **changes)
        size = size_of([wanted.tables, wanted.question, wanted.new_rows])
        fresh = Seat(weakref.ref(visitor), own_session())
        with self._lock:
            self._look_round()
            seat = self._seats.setdefault(visitor.id, fresh)
            others = {key: each for key, each in self._seats.items() if each is not seat}
            away = {key: s.away_since for key, s in others.items() if s.away_since is not None}
            room = BUDGET - sum(each.size for key, each in others.items() if key not in away)
            if size > max(room, seat.size):
                raise DataError(_refusal(size, room))
            vars(visitor).update(changes)
            seat.size = size
            seat.digests |= {table.data.digest for table in visitor.tables.values()}
            for key in sorted(away, key=away.__getitem__):
                if self.held > BUDGET:
                    self._free(key)

    @property
    def held(self) -> int:
        return sum(seat.size for seat in self._seats.values())

    def tidy(self) -> set[str]:
        """Free what has waited for a lesson. Return the digests that nobody has any longer."""
        with self._lock:
            self._look_round()
            for key, seat in list(self._seats.items()):
                if seat.away_since is not None and time.monotonic() - seat.away_since >= LESSON:
                    self._free(key)
            freed = self._freed
            self._freed = set()
            return freed.difference(*(seat.digests for seat in self._seats.values()))

    def _look_round(self) -> None:
        for key, seat in list(self._seats.items()):
            if seat.visitor() is None:
                self._free(key)
            elif is_connected(seat.session):
                seat.away_since = None
            elif seat.away_since is None:
                seat.away_since = time.monotonic()

    def _free(self, key: str) -> None:
        seat = self._seats.pop(key)
        self._freed |= seat.digests
        if visitor := seat.visitor():
            visitor.tables = {}
            visitor.question = None
            visitor.new_rows = None
        close(seat.session)


ROOM = Room()


def _refusal(size: int, room: int) -> str:
    return (
        f"There is no room for this. Your tables would take {size / MEGABYTE:,.0f} MB, and "
        f"{room / MEGABYTE:,.0f} MB is free of the {BUDGET / MEGABYTE:,.0f} MB that all visitors "
        "share. Close a table on the Data page, use fewer rows, or run subsplit yourself."
    )


def own_session() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def close(session: str) -> None:
    """Streamlit's widgets and downloads hold on to tables too, until their session is closed."""
    if runtime.exists():
        server = runtime.get_instance()
        loop = cast(asyncio.Future[None], server.stopped).get_loop()
        loop.call_soon_threadsafe(server.close_session, session)


class _Scale:
    size = 0

    def write(self, part: bytes) -> None:
        self.size += memoryview(part).nbytes


def size_of(value: object) -> int:
    """Count a value's bytes as pickle streams them by, which keeps no copy."""
    scale = _Scale()
    pickle.dump(value, scale, protocol=5)
    return scale.size
