"""The one error that users are meant to read."""

from collections.abc import Iterable, Sequence
from numbers import Integral


class DataError(ValueError):
    """A problem with the data or a setting, in words that a user can act on.

    Where the user has to choose (a label column, a table in a zip), `candidates` lists the choices.
    """

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


def quoted(names: Iterable[object], limit: int = 8) -> str:
    """List names for a message.

    >>> quoted(["a", "b", "c"], limit=2)
    '“a”, “b” and 1 more'
    """
    shown = [f"“{name}”" for name in names]
    if len(shown) > limit:
        return f"{', '.join(shown[:limit])} and {len(shown) - limit} more"
    return ", ".join(shown)


def counted(number: int, noun: str) -> str:
    """Write a count with its noun.

    >>> counted(1, "row"), counted(1200, "class")
    ('1 row', '1,200 classes')
    """
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("s") else "s")


def require_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise DataError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def require_choice(name: str, value: object, choices: Iterable[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise DataError(f"{name} must be one of {quoted(choices, limit=20)}, not {value!r}.")
