"""Kinds of setting. Each knows its limits, and how to read itself from the text of a link."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from subsplit.core.errors import DataError, require_choice, require_whole

MOST_K = 10


@dataclass(frozen=True)
class Spec:
    default: Any
    read: Callable[[str], Any] | None = None
    """Reads a link's text, for a setting that is no choice, number or switch."""
    label: str = ""
    """For the report and the command line's help. A setting without one is in neither."""
    flag: str = ""
    step: str = "method"
    """"method", or "judging" for what only cross-validation uses."""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    least: float = 0
    """The lowest number that means anything. A notebook may go past the `bounds` of a control."""

    def parse(self, text: str) -> Any:
        """Read a link's text. Raise a ValueError if that is no value of this setting."""
        if self.read:
            return self.read(text)
        if self.choices:
            require_choice("The value", text, (self.default, *self.choices))
            return text
        value = float(text) if isinstance(self.default, float) else int(text)
        low, high = self.bounds or (0, 1)
        if not low <= value <= high:
            raise ValueError(text)
        return type(self.default)(value)

    def checked(self, name: str, value: Any) -> Any:
        """Return a value in the setting's own type, or refuse it."""
        if self.choices:
            require_choice(name, value, self.choices)
        elif isinstance(self.default, tuple):
            for k in value:
                require_whole(name, k, 1)
            return tuple(map(int, value))
        elif isinstance(self.default, bool):
            if not isinstance(value, Real | np.bool_) or value not in (0, 1):
                raise DataError(f"{name} must be True or False, not {value!r}.")
        elif isinstance(self.default, int):
            require_whole(name, value, int(self.least))
        elif not isinstance(value, Real) or not 0 <= float(value) <= 1:
            raise DataError(f"{name} must lie from 0 to 1, not {value!r}.")
        return type(self.default)(value)


@cache
def specs(settings: type) -> dict[str, Spec]:
    """The fields of a class of settings, by name."""
    return {each.name: each.metadata["spec"] for each in fields(settings)}


def setting(default: Any, parse: Callable[[str], Any] | None = None, **about: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(default, parse, **about)})


def choice(default: str, choices: Collection[str], **about: Any) -> Any:
    return setting(default, choices=tuple(choices), **about)


def number(default: float, low: float, high: float, **about: Any) -> Any:
    return setting(default, bounds=(low, high), **about)


def switch(default: bool, **about: Any) -> Any:
    return setting(default, **about)


def several_k(default: tuple[int, ...], most: int) -> Any:
    def parse(text: str) -> tuple[int, ...]:
        ks = tuple(map(int, text.split("-")))
        if len(ks) > most or min(ks) < 1 or max(ks) > MOST_K:
            raise ValueError(text)
        return ks

    return setting(default, parse)


def spell(value: object) -> str:
    """Write a value as its `parse` reads it.

    >>> spell((3, 5)), spell(True), spell(0.5)
    ('3-5', '1', '0.5')
    """
    if isinstance(value, tuple):
        return "-".join(map(str, value))
    if isinstance(value, bool):
        return "1" if value else "0"
    return str(value)
