"""Settings that are valid alone, but point past the end of something: version 8 of five."""

from collections.abc import Callable
from dataclasses import replace

from state import samples
from state.settings import SPECS, UNTOUCHED, UPLOAD, Settings
from subsplit import Dataset
from subsplit.core.encoding import Encoder
from subsplit.study import views
from subsplit.study.fields import spell


def fit_to_method(settings: Settings) -> tuple[Settings, list[str]]:
    """Return the settings with defaults for what does not exist, and those parts of the link."""
    lasts = {
        "version": lambda: settings.n_versions,
        "counted": lambda: settings.n_versions,
        "repeat": lambda: settings.repeats,
    }
    return _reset(settings, _past_the_end(settings, lasts))


def fit_to_data(settings: Settings, data: Dataset) -> tuple[Settings, list[str]]:
    """The same, and also for what the data does not have."""
    settings, unusable = fit_to_method(settings)

    def n_features() -> int:
        return len(Encoder.learn(data.X).features)

    lasts = {
        "focus": lambda: len(data.classes),
        "x": n_features,
        "y": n_features,
        "known": lambda: len(data.extra.columns),
        "row": lambda: int(data.y.index.max()) + 1,
    }
    if _k_sets_the_subclasses(settings):
        lasts["subclass"] = lambda: sum(settings.k_of_classes(len(data.classes)))
    names = _past_the_end(settings, lasts)
    if len(settings.k) not in (1, len(data.classes)):
        names.insert(0, "k")
    if settings.data != UPLOAD and not samples.can_change(settings):
        names += [name for name in UNTOUCHED if getattr(settings, name)]
    settings, more = _reset(settings, names)
    return settings, unusable + more


def _k_sets_the_subclasses(settings: Settings) -> bool:
    is_found = settings.view in (views.FOUND, views.SECOND)
    return not is_found and not settings.mix and settings.clusterer != "hdbscan"


def _past_the_end(settings: Settings, lasts: dict[str, Callable[[], int]]) -> list[str]:
    changed = [name for name in lasts if getattr(settings, name) != SPECS[name].default]
    return [name for name in changed if getattr(settings, name) > lasts[name]()]


def _reset(settings: Settings, names: list[str]) -> tuple[Settings, list[str]]:
    if not names:
        return settings, []
    parts = [f"{name}={spell(getattr(settings, name))}" for name in names]
    defaults = {name: SPECS[name].default for name in names}
    return replace(settings, **defaults), parts
