"""The memory that all visitors' desks share, and how long that of an absent visitor is kept."""

import os
import pickle
import re
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from state.desk import Desk
from state.internals import close, is_connected, own_session
from subsplit.core import limits

BUDGET = int(os.environ.get("SUBSPLIT_ROOM_MB", "1500")) * limits.MEGABYTE
LESSON = 90 * 60
"""Seconds. A closed page cannot be told from a sleeping laptop, so both are waited for."""
COOKIE = "subsplit_desk"
COOKIE_SECONDS = 24 * 60 * 60


@dataclass
class Seat:
    desk: Desk
    sessions: set[str] = field(default_factory=set)
    """One for each tab, and each reload."""
    sizes: dict[str, int] = field(default_factory=dict)
    """The bytes in each field of the desk, and in the work on its tables."""
    away_since: float | None = None
    digests: frozenset[str] = frozenset()
    """Of the data that they have opened, by which its shared results can be found."""

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


class Room:
    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._lock = threading.RLock()
        self._freed: set[str] = set()

    def enter(self, key: str) -> Desk:
        """Return the desk of the browser that has this key, which may be a new one."""
        with self._lock:
            seat = self._seats.setdefault(key, Seat(Desk(key)))
            seat.sessions.add(own_session())
            return seat.desk

    def admit(self, desk: Desk, **changes: Any) -> None:
        """Put other `tables`, `kept` edits and so on on a desk, or refuse for want of room.

        Those who are away give up their room for it: those with tables, the longest away first.
        """
        sizes = {name: size_of(value) for name, value in changes.items()}
        if "tables" in changes:  # A visitor works on one table at a time.
            n_cells = max((table.n_cells for table in changes["tables"].values()), default=0)
            sizes["work"] = n_cells * limits.WORK_BYTES
        with self._lock:
            free = self.free_for(desk)
            seat = self._seats.setdefault(desk.key, Seat(desk))
            size = sum((seat.sizes | sizes).values())
            others = [each for each in self._seats.values() if each is not seat]
            limits.check_room(size, max(free, seat.size))
            vars(desk).update(changes)
            seat.sizes |= sizes
            seat.digests |= {table.data.digest for table in desk.tables.values()}
            away = [each for each in others if each.away_since is not None]
            for other in sorted(away, key=lambda each: (not each.desk.tables, each.away_since)):
                if self.held > BUDGET:
                    self._free(other)

    def free_for(self, desk: Desk) -> int:
        """The bytes that the other visitors who are present leave."""
        with self._lock:
            self._look_round()
            others = [seat for key, seat in self._seats.items() if key != desk.key]
            return BUDGET - sum(seat.size for seat in others if seat.away_since is None)

    @property
    def held(self) -> int:
        return sum(seat.size for seat in self._seats.values())

    def tidy(self) -> set[str]:
        """Free what has waited for a lesson. Return the digests that nobody has any longer."""
        with self._lock:
            self._look_round()
            for seat in list(self._seats.values()):
                if seat.away_since is not None and time.monotonic() - seat.away_since >= LESSON:
                    self._free(seat)
            freed = self._freed
            self._freed = set()
            return freed.difference(*(seat.digests for seat in self._seats.values()))

    def _look_round(self) -> None:
        for seat in self._seats.values():
            if connected := set(filter(is_connected, seat.sessions)):
                for reloaded in seat.sessions - connected:
                    close(reloaded)
                seat.sessions = connected
                seat.away_since = None
            elif seat.away_since is None:
                seat.away_since = time.monotonic()

    def _free(self, seat: Seat) -> None:
        desk = self._seats.pop(seat.desk.key).desk
        vars(desk).update(vars(Desk(desk.key)))
        self._freed |= seat.digests
        for session in seat.sessions:
            close(session)


ROOM = Room()


def browser_key() -> str:
    """The key in the browser's cookie, or a new one for `cookie_script` to put there."""
    key = str(st.context.cookies.get(COOKIE))
    return key if re.fullmatch("[0-9a-f]{64}", key) else secrets.token_hex(32)


def cookie_script(desk: Desk) -> str:
    """It is set again just before a reload, in case two new tabs were given a key each."""
    cookie = f"{COOKIE}={desk.key}; path=/; max-age={COOKIE_SECONDS}; samesite=strict"
    return f'(window.onpagehide = () => {{ document.cookie = "{cookie}"; }})();'


class _Scale:
    size = 0

    def write(self, part: bytes) -> None:
        self.size += memoryview(part).nbytes


def size_of(value: object) -> int:
    """Count a value's bytes as pickle streams them by, which keeps no copy."""
    scale = _Scale()
    pickle.dump(value, scale, protocol=5)
    return scale.size
