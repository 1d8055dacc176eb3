"""The browser's address, which always holds the scene: reading it, checking it, writing it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from state import opening, room, served, session
from state.room import ROOM
from state.samples import can_change
from state.settings import OPENING, SPECS, UNTOUCHED, UPLOAD, Settings
from state.visitor import Visitor
from subsplit import Dataset
from subsplit.core.encoding import Encoder
from subsplit.core.errors import quoted
from subsplit.study import views
from subsplit.study.fields import spell

PLAYGROUND = "playground"
WITH_DETAILS = ("subclasses", "votes", "quality")
ON_EVERY_PAGE = ("present", "lesson", "step", "mystery")


def welcome(page: str) -> None:
    """Read the scene from the address: on the first run, and after Back, Forward or a link."""
    address = st.query_params.to_dict()
    is_new = session.KEY not in st.session_state
    if is_new:
        desk = ROOM.enter(room.browser_key())
        scenes = dict(desk.scenes) if address else {}
        st.session_state[session.KEY] = Visitor(OPENING, desk, scenes=scenes)
    visitor = session.visitor()
    visitor.desk = ROOM.enter(visitor.desk.key)
    if page != visitor.page and address == visitor.settings.to_link() and not is_new:
        address = {}  # It is still that of the page that they left.
    if _moved_through_history(visitor, address) or (address and page != visitor.page):
        _follow(visitor, page, address)
    elif page != visitor.page:
        turn_to(visitor, page)
    if served.is_served(visitor.settings.data):
        opening.open_served()
    if visitor.link_faults is not None and not visitor.awaits_file:  # It waits for the file.
        visitor.settings, absent = fit_to_data(visitor.settings, visitor.data)
        visitor.noted = visitor.link_faults + absent
        visitor.link_note = note(visitor.noted)
        visitor.link_faults = None
    shows_clustering = visitor.settings.view == views.CLUSTERING and not visitor.awaits_file
    if shows_clustering and visitor.data.clustering is None:
        note_absent("view")
        visitor.settings = replace(visitor.settings, view=views.BEST)


def turn_to(visitor: Visitor, page: str) -> None:
    """Each page has its own open detail, and the Playground has all its settings to itself."""
    if visitor.page == "lessons" and visitor.settings.lesson:  # Start may not change the address.
        visitor.forget_step()
    now = visitor.settings
    scene = now
    if page == PLAYGROUND:
        fresh = Settings(data=now.on_playground().data, size=now.size, noise=now.noise)
        scene = visitor.scenes.get(page, fresh)
    elif visitor.page == PLAYGROUND:
        others = [each for name, each in visitor.scenes.items() if name != PLAYGROUND]
        scene = others[-1] if others else OPENING
    # Only a link gives a detail to a page that has none, and it is meant for the next page.
    unvisited = Settings() if visitor.page in WITH_DETAILS else now
    detail = visitor.scenes.get(page, unvisited).detail
    shared = {name: getattr(now, name) for name in ON_EVERY_PAGE}
    visitor.settings = replace(scene, detail=detail, **shared)
    visitor.page = page
    visitor.noted = None


def read(pairs: Sequence[tuple[str, str]], page: str) -> tuple[Settings, list[str]]:
    """The scene that a query gives on a page, and its parts that cannot be used."""
    link = dict(pairs)
    overruled = [f"{name}={text}" for name, text in pairs if text != link[name]]
    settings, unreadable = Settings.from_link(opening.saved_scene(link) | link)
    if page == PLAYGROUND:
        asked = settings
        settings = asked.on_playground()
        if "shape" not in link:  # With it, `data` is that of the other pages.
            names = [name for name in ("data", *UNTOUCHED) if name in link]
            dropped = [name for name in names if getattr(asked, name) != getattr(settings, name)]
            overruled += [f"{name}={link[name]}" for name in dropped]
    settings, absent = fit_to_method(settings)
    return settings, list(dict.fromkeys(overruled + unreadable + absent))


def keep_in_step() -> None:
    """Write the settings into the address. What plays is written once, where it stops."""
    visitor = session.visitor()
    address = st.query_params.to_dict()
    if address in visitor.trail:
        del visitor.trail[: visitor.trail.index(address)]
    visitor.settings, _ = fit_to_method(visitor.settings)
    link = visitor.settings.to_link()
    if address != link and not (address and visitor.is_playing):
        visitor.trail.append(link)
        st.query_params.from_dict(link)
    visitor.written = visitor.settings
    visitor.scenes.pop(visitor.page, None)
    visitor.scenes[visitor.page] = visitor.settings
    visitor.desk.scenes = visitor.scenes


def note(unusable: list[str]) -> str:
    if not unusable:
        return ""
    return f"The link's {quoted(unusable, 5)} cannot be used, so other values stand in."


def note_absent(name: str) -> None:
    """Add to the note a link's setting that only the page can tell it does not have."""
    visitor = session.visitor()
    value = getattr(visitor.settings, name)
    if visitor.noted is not None and value and value != SPECS[name].default:
        visitor.noted = list(dict.fromkeys([*visitor.noted, f"{name}={spell(value)}"]))
        visitor.link_note = note(visitor.noted)


def _follow(visitor: Visitor, page: str, address: dict[str, str]) -> None:
    pairs = [(name, text) for name in address for text in st.query_params.get_all(name)]
    settings, visitor.link_faults = read(pairs, page)
    if settings.data == UPLOAD and not settings.table:
        settings = replace(settings, table=next(reversed(visitor.desk.tables), ""))
    if page == visitor.page:  # Play's last address may have reached the browser after this click.
        st.query_params.from_dict(address)
    before = visitor.page, visitor.settings.lesson, visitor.settings.step
    if settings.lesson and (page, settings.lesson, settings.step) != before:
        visitor.forget_step()
    visitor.settings = settings
    visitor.page = page
    visitor.held = None
    visitor.trail = [address]
    visitor.playing = None
    visitor.link_note = note(visitor.link_faults)


def _moved_through_history(visitor: Visitor, address: dict[str, str]) -> bool:
    """A slow browser sends old values of both the address and the controls.

    An address on the trail with a changed control is a click. Any other address is a move through
    the history, whatever the controls say.
    """
    if not address:
        return False
    if address not in visitor.trail:
        return True
    if visitor.is_playing or visitor.destination:
        return False
    no_control_changed = visitor.settings is visitor.written
    return no_control_changed and address != visitor.settings.to_link()


def fit_to_method(settings: Settings) -> tuple[Settings, list[str]]:
    """Reset what points past the end, such as version 8 of five. Also return those parts."""
    lasts = dict.fromkeys(("version", "voter", "counted"), settings.n_versions)
    names = _past_the_end(settings, lasts | {"repeat": settings.repeats})
    if settings.copies_together and settings.copies_apart:
        names.append("copies_apart")
    settings, unusable = _reset(settings, names)
    kind, _, number = str(settings.stage).partition("-")
    if kind == "version" and int(number) > settings.n_versions:
        unusable.append(f"stage={settings.stage}")
        settings = replace(settings, stage=f"version-{settings.n_versions}")
    return settings, unusable


def fit_to_data(settings: Settings, data: Dataset) -> tuple[Settings, list[str]]:
    """The same, and also for what the data does not have."""
    settings, unusable = fit_to_method(settings)
    lasts = dict.fromkeys(("focus", "of_class"), len(data.classes))
    lasts["known"] = len(data.extra.columns) + len(data.X.columns)
    lasts["row"] = data.row_numbers.max()
    if (settings.x, settings.y) != (Settings.x, Settings.y):  # Encoding a big table is slow.
        lasts |= dict.fromkeys(("x", "y"), len(Encoder.learn(data.X).features))
    if settings.uses_k and not settings.mix and settings.clusterer != "hdbscan":
        lasts["subclass"] = sum(settings.k_of_classes(len(data.classes)))
    names = _past_the_end(settings, lasts)
    if len(settings.k) not in (1, len(data.classes)):
        names.insert(0, "k")
    if settings.data != UPLOAD and not can_change(settings):
        names += [name for name in UNTOUCHED if getattr(settings, name) != UNTOUCHED[name]]
    settings, more = _reset(settings, names)
    return settings, unusable + more


def _past_the_end(settings: Settings, lasts: dict[str, int]) -> list[str]:
    changed = [name for name in lasts if getattr(settings, name) != SPECS[name].default]
    return [name for name in changed if getattr(settings, name) > lasts[name]]


def _reset(settings: Settings, names: list[str]) -> tuple[Settings, list[str]]:
    if not names:
        return settings, []
    parts = [f"{name}={spell(getattr(settings, name))}" for name in names]
    defaults = {name: SPECS[name].default for name in names}
    return replace(settings, **defaults), parts
