"""Split each class into subclasses, let the versions vote, and see whether it helps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subsplit.moved import keep_old_names

if TYPE_CHECKING:
    from subsplit.public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The libraries take seconds to load, so they wait until a name is used. Plotly waits longer.

    Starting the server needs none of them, and compiling the trees only numba.
    """
    if name == "plots":
        return import_module("subsplit.plots")
    public = import_module("subsplit.public")
    if name == "__all__" or name in public.__all__:
        return getattr(public, name)
    raise AttributeError(f"module 'subsplit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__getattr__("__all__"), "plots"]


keep_old_names()
