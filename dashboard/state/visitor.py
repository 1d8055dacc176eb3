"""What one tab holds. No other visitor can reach it."""

import math
import uuid
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from state import served
from state.desk import Desk, Kept, restamped
from state.room import ROOM
from state.samples import built_in, loading_code
from state.settings import UPLOAD, Settings
from state.uploads import OwnTable, Upload
from subsplit import Dataset
from subsplit.groups.projection import StoredMap
from subsplit.study.edits import Edit
from subsplit.study.study import Study
from subsplit.study.views import Origin

IN_LESSON = "lesson:"
"""Edits that are made in a lesson are kept under this prefix, apart from the visitor's own."""


@dataclass(frozen=True)
class Held:
    """The subclass that `Settings.subclass` last stood for. Edits and k change the positions."""

    digest: str
    position: int
    number: int
    """Within its class."""
    row: int
    """One of its rows, which gives its class, and shows where a merge has taken it."""


@dataclass
class Outgoing:
    """A saved study on its way to the browser."""

    name: str
    content: bytes
    table_id: str
    edits: dict[Origin, tuple[Edit, ...]]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    fetched_at: float = math.inf


@dataclass
class Visitor:
    settings: Settings
    desk: Desk
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    # The address
    trail: list[dict[str, str]] = field(default_factory=list)
    """The browser's last address, and those that were written since."""
    written: Settings | None = None
    """The settings when the address was last written."""
    link_note: str = ""
    link_slot: DeltaGenerator = field(default_factory=DeltaGenerator)
    noted: list[str] | None = None
    """The parts that the note names. None once the scene is no longer the link's."""
    link_faults: list[str] | None = None
    """A link's unusable parts so far, until the link has been checked against its data."""
    destination: str | None = None
    """The page to switch to at the next run."""
    page: str = ""
    scenes: dict[str, Settings] = field(default_factory=dict)
    """The last settings of each page, with the page that was shown last at the end."""

    # On its way in or out
    incoming: Upload | str | None = None
    """A file or UCI name to open at the next run."""
    n_uploads: int = 0
    outgoing: Outgoing | None = None
    messages: list[str] = field(default_factory=list)
    """What to tell them in passing, at the next run."""

    # What they are doing
    selected: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    selected_in: str = ""
    """The digest of the data whose rows are selected."""
    query: str = ""
    """What the selected rows' texts contain, if a search selected them."""
    playing: Settings | None = None
    """The settings under which votes or stages play. Any other change stops them."""
    slid_at: tuple[float, float] = (0.0, 0.0)
    """The times of their last two steps of a slider."""
    held: Held | None = None
    has_seen_the_answer: bool = False
    """Of a lesson's step that holds it back."""

    # Their work
    started: set[Hashable] = field(default_factory=set)
    """The long runs that they have agreed to."""
    progress_slot: DeltaGenerator = field(default_factory=DeltaGenerator)
    """One fixed slot for progress, so that a bar never shifts or redraws the page."""
    recent_widgets: deque[frozenset[str]] = field(default_factory=lambda: deque(maxlen=3))
    """The ids in each of the last whole runs. A click on one of them may still be on its way."""

    @property
    def is_playing(self) -> bool:
        return self.playing == self.settings

    @property
    def table_in_use(self) -> OwnTable | None:
        return self.desk.tables.get(self.settings.table) if self.settings.data == UPLOAD else None

    @property
    def awaits_file(self) -> bool:
        return self.settings.data == UPLOAD and self.table_in_use is None

    @property
    def table_id(self) -> str:
        """What the edits of the data in use are kept under."""
        if self.settings.data == UPLOAD:
            return self.settings.table
        return IN_LESSON + self.settings.data if self.settings.lesson else self.settings.data

    @property
    def kept(self) -> Kept:
        """All the table's edits, as `Study.kept`."""
        return restamped(self.desk.kept.get(self.table_id, {}), self.data.digest, "")

    @property
    def has_unsaved_edits(self) -> bool:
        return self.desk.has_unsaved_edits(self.table_id)

    @property
    def data(self) -> Dataset:
        table = self.table_in_use
        return table.data if table else built_in(self.settings)

    @property
    def opened(self) -> tuple[str, Study] | None:
        """The file's name and the study in it, if the data came in one."""
        table = self.table_in_use
        return table.opened if table else served.opened(self.settings.data)

    @property
    def stored_map(self) -> StoredMap | None:
        """The map of a saved study, for as long as its table is unchanged."""
        if (opened := self.opened) and opened[1].data.digest == self.data.digest:
            return opened[1].stored_map
        return None

    @property
    def loading_code(self) -> str:
        table = self.table_in_use
        return table.loading_code() if table else loading_code(self.settings)

    def forget_step(self) -> None:
        """Drop the edits and the lasso of a lesson's step, so that a step opens as written."""
        kept = {key: each for key, each in self.desk.kept.items() if not key.startswith(IN_LESSON)}
        ROOM.admit(self.desk, kept=kept)
        self.selected_in = ""
        self.has_seen_the_answer = False

    def selection(self, data: Dataset) -> np.ndarray:
        return self.selected if self.selected_in == data.digest else self.selected[:0]

    def select(self, data: Dataset, rows: Sequence[int], query: str = "") -> None:
        self.selected = np.unique(np.array(rows, dtype=int))
        self.selected_in = data.digest
        self.query = query
