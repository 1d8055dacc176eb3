"""The Data page's controls for what each column is, and what it is for."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from state import changing, samples, session
from state.settings import MOST_COLUMNS
from state.uploads import LEAST_FAMILY, OwnTable, Upload, shorten
from subsplit import Dataset
from subsplit.core.errors import counted, quoted
from subsplit.tables.columns import TYPES
from subsplit.tables.outcome import read_outcome, values_of
from subsplit.tables.patterns import expand
from subsplit.tables.vectors import LEAST_NUMBERED_AXES
from widgets import controls, intake
from widgets.controls import choice
from widgets.tables import height_for
from widgets.text import plain

ASIDE_HELP = "No model sees these. One with few values can serve as known groups on the map."
CLUSTER_HELP = (
    "Choose columns, or type a prefix such as lab* or a range such as first:last. The other "
    "features still describe the subclasses, and the trees use them all."
)
EMBEDDING_HELP = "Rows are clustered and mapped by the angles between these vectors."
ROLES = {
    "clustering": (
        "Your clustering",
        "Clusters of your own, to check. −1 is noise. The label becomes known groups.",
    ),
    "outcome": (
        "Outcome",
        "Something that matters, such as churn or spend. Quality shows its rate or mean in each "
        "cluster. This column is never a feature.",
    ),
    "group": (
        "Rows belong together by",
        "Such as a patient with several visits. Their rows are held out together, or the model "
        "would only have to recognise the patient.",
    ),
    "predictions": (
        "Your model's predictions",
        "The classes that a model of your own predicted. You then see where it fails. "
        "This column is never a feature.",
    ),
    "text": ("Text to show", "Shown with each row, on the map and among the typical rows."),
}
LABEL_USES = {"classes": "The classes", "clustering": "Your clustering", "none": "No label"}
LONGEST_CLASS_NAME = 80
MOST_VALUES = 100


def label_and_aside(own: OwnTable) -> None:
    columns = list(own.table.frame)
    left, right = st.columns(2)
    with left, st.container(horizontal=True):
        if isinstance(own.origin, Upload):
            intake.sheet_choice(own.origin, "in use", member=own.member)
        hint = "When you choose another, the former label is set aside."
        relabel = partial(changing.table, OwnTable.relabel)
        labels = {"": "No label"} | {name: name for name in columns}
        choice(st.selectbox, "Label", labels, own.label or "", relabel, help=hint)
    with right:
        aside(own.data)
    if own.data.clustering is None:
        with st.container(horizontal=True):
            intake.offer_check(own.table, changing.use_clustering)


def aside(data: Dataset) -> None:
    if own := session.visitor().table_in_use:
        options = [name for name in own.table.frame if name != own.label]
        chosen = own.aside
    else:
        options = list(samples.untouched(session.settings()).X)
        chosen = [name for name in options if name not in data.X]
    hints = dict(help=ASIDE_HELP, placeholder="No column")
    choice(st.multiselect, "Set aside", options, chosen, changing.choose_aside, **hints)


def folded(data: Dataset, own: OwnTable | None) -> None:
    """The controls that few people need, behind a line that says their state."""
    with controls.folded("Roles and types", _in_words(data, own)):
        if own is None:
            with st.container(horizontal=True):
                aside(data)
                cluster_on(data)
                outcome(data)
                if data.has_classes or changing.former_label():
                    use = session.settings().label
                    choice(st.selectbox, "Use the label as", LABEL_USES, use, changing.use_label_as)
            return
        with st.container(horizontal=True):
            for role, (label, hint) in ROLES.items():
                if role == "outcome" or (role == "predictions" and not data.has_classes):
                    continue
                taken = None if role == "clustering" else own.label
                free = {name: name for name in own.table.frame if name != taken}
                chosen = data.role_columns[role] or ""  # Stretches of time are not in the file.
                names = {"": "No column"} | free | {chosen: chosen or "No column"}
                give = partial(changing.table, OwnTable.give_role, role)
                choice(st.selectbox, label, names, chosen, give, help=hint)
        with st.container(horizontal=True):
            outcome(data)
            _map(own)
        left, middle, right = st.columns([1, 2, 1])
        with left:
            _embedding(own)
        with middle:
            cluster_on(data)
        with right:
            _picture(data)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _type(own)
            if isinstance(own.origin, Upload):
                intake.header_button(own.origin, own.table, "in use")


def _in_words(data: Dataset, own: OwnTable | None) -> str:
    parts = [f"{ROLES[role][0]}: “{name}”." for role, name in data.role_columns.items() if name]
    if data.map_columns:
        parts.append(f"Your map: {quoted(data.map_columns)}.")
    if data.embedding:
        parts.append(f"Rows are compared by an embedding of {len(data.embedding):,} axes.")
    if data.cluster_on:
        parts.append(f"Clustered on {counted(len(data.cluster_on), 'feature')}.")
    if data.image:
        parts.append(f"Pictures of {data.image[0]} × {data.image[1]}.")
    if own and own.choices.types:
        parts.append(f"Types set for {quoted(own.choices.types, 3)}.")
    return " ".join(parts) or "Each row stands alone, and all features are used."


def back_to_label() -> None:
    if label := changing.former_label():
        words = plain(f"Use “{label}” as the label again")
        st.button(words, icon=":material/undo:", on_click=changing.use_label_as, args=["classes"])


def outcome(data: Dataset, label: str = "Outcome") -> None:
    """Choose the outcome and, unless it is a measurement, the value whose rate is shown."""
    own = session.visitor().table_in_use
    columns = [*data.extra, *data.readable][:MOST_COLUMNS]
    free = [x for x in columns if x != data.clustering and (own is None or x in own.table.frame)]
    names = {"": "No column"} | {name: name for name in filter(None, [*free, data.outcome])}
    look: dict[str, Any] = dict(help=ROLES["outcome"][1], width=280)
    choice(st.selectbox, label, names, data.outcome or "", changing.choose_outcome, **look)
    if data.outcome is None:
        return
    column = data.extra[data.outcome]
    if (value := read_outcome(column, data.outcome_value)[1]) is not None:
        values = list(dict.fromkeys([*values_of(column)[:MOST_VALUES], value]))
        count = partial(changing.choose_outcome, data.outcome)
        choice(st.selectbox, "Show the rate of", values, value, count, width=200)


def _map(own: OwnTable) -> None:
    """The map changes once both of its columns are chosen, or neither."""

    def draw() -> None:
        if len(chosen := st.session_state[key]) != 1:
            changing.table(OwnTable.draw_on, chosen)

    numbers = own.table.frame.select_dtypes("number").columns.drop(own.label, errors="ignore")
    now = own.data.map_columns
    key = f"map {id(own)}"
    options = list(dict.fromkeys([*now, *numbers]))
    hint = "A UMAP or t-SNE that you already have. It is drawn, and its columns are never features."
    look: dict[str, Any] = dict(help=hint, max_selections=2, placeholder="Two columns: across, up")
    st.multiselect("Your map", options, now, key=key, on_change=draw, **look)


def cluster_on(data: Dataset) -> None:
    features = list(data.X)
    chosen = shorten(data.cluster_on, features)
    options = list(dict.fromkeys([*chosen, *families(features), *features]))
    usual = "The embedding" if data.embedding else "All features. Or type lab* or first:last"
    look: dict[str, Any] = dict(accept_new_options=True, help=CLUSTER_HELP, placeholder=usual)
    choice(st.multiselect, "Cluster and map on", options, chosen, changing.cluster_on, **look)


def _numbered_axes(data: Dataset) -> dict[str, tuple[str, ...]]:
    """Each long run of numbered columns of numbers, by its pattern."""
    numbers = list(data.X.select_dtypes("number"))
    runs = {pattern: expand(pattern, numbers) for pattern in families(numbers)}
    return {pattern: run for pattern, run in runs.items() if len(run) >= LEAST_NUMBERED_AXES}


def offer_embedding(data: Dataset) -> None:
    if data.embedding or data.image or not (runs := _numbered_axes(data)):
        return
    pattern, axes = next(iter(runs.items()))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        span = f"“{axes[0]}” to “{axes[-1]}”"
        st.markdown(plain(f"Are the {len(axes):,} columns from {span} an embedding?"))
        give = partial(changing.table, OwnTable.embed, pattern)
        st.button("Use them as an embedding", help=EMBEDDING_HELP, on_click=give)


def _embedding(own: OwnTable) -> None:
    axes = own.data.embedding
    current = f"{axes[0]}:{axes[-1]}" if axes else ""
    current = next((name for name in own.table.vectors if f"{name}[0]" in axes), current)
    others = [pattern for pattern, run in _numbered_axes(own.data).items() if run != axes]
    options = {name: name for name in [current, *own.table.vectors, *others]} | {"": "No column"}
    give = partial(changing.table, OwnTable.embed)
    choice(st.selectbox, "Embedding", options, current, give, help=EMBEDDING_HELP)


def _picture(data: Dataset) -> None:
    shapes = picture_shapes(data.X)
    if data.image and data.image not in shapes:
        shapes.append(data.image)
    choice(
        st.selectbox,
        "The features are pixels",
        {(): "No"} | {shape: f"{shape[0]} × {shape[1]}" for shape in shapes},
        data.image or (),
        lambda shape: changing.table(OwnTable.choose, image=shape or None),
        help="Height × width, row by row. First set aside every column that is not a pixel.",
        disabled=not shapes,
    )


def _type(own: OwnTable) -> None:
    columns = [name for name in own.table.frame if name not in own.table.vectors]
    if not columns:
        return
    first_feature = next((at for at, name in enumerate(columns) if name in own.data.X), 0)
    name = st.selectbox("Read the column", columns, first_feature, key=f"typed {id(own.table)}")
    kind = (own.choices.types or {}).get(name, own.table.types[name])
    give_type = partial(changing.table, OwnTable.give_type, name)
    hint = "Codes can be categories. In a number, a cell such as <0.5 is a gap."
    choice(st.selectbox, "As", TYPES, kind, give_type, key=name, help=hint)


def classes(data: Dataset) -> None:
    sizes = data.y.value_counts().reindex(data.classes)
    counts = pd.DataFrame({"class": [*map(str, data.classes)], "rows": sizes.to_numpy()})
    st.dataframe(counts, hide_index=True, height=height_for(len(sizes)), alt="The classes")
    key = f"classes {data.digest}"
    chosen = st.multiselect(
        "Leave out or merge", data.classes, key=key, placeholder="Choose classes"
    )
    name_key = f"merged {data.digest}"

    def merge() -> None:
        typed = st.session_state[name_key].strip()
        changing.rename_classes(chosen, typed or " + ".join(map(str, chosen)))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.text_input(
            "Name when merged", key=name_key, placeholder="Optional", max_chars=LONGEST_CLASS_NAME
        )
        st.button("Merge", disabled=len(chosen) < 2, on_click=merge)
        st.button(
            "Leave out", disabled=not chosen, on_click=changing.rename_classes, args=[chosen, None]
        )
        if changing.renames():
            st.button("Undo all", on_click=changing.regroup, args=[{}])


def column_table(data: Dataset) -> pd.DataFrame:
    """The label, the columns that are set aside, and the features.

    >>> from subsplit import load_sample
    >>> column_table(load_sample("digits"))["role"].head(3).tolist()
    ['label', 'set aside', 'feature']
    """
    special = {column: role for role, column in data.role_columns.items()}
    special |= dict.fromkeys(data.map_columns, "your map")
    clustered = set(data.cluster_on)
    rows = [(str(data.y.name), "label", "", 0)] if data.has_classes else []
    for name, n_missing in data.extra.isna().sum().items():
        rows.append((name, special.get(name, "set aside"), "", n_missing))
    if axes := data.embedding:
        n_missing = data.X[list(axes)].isna().any(axis=1).sum()
        rows.append((f"{axes[0]} to {axes[-1]}", "embedding", TYPES["number"], n_missing))
    X = data.readable
    for (name, dtype), n_missing in zip(X.dtypes.items(), X.isna().sum(), strict=True):
        role = "clustered on" if name in clustered else "feature"
        kind = (data.types or {}).get(name) or ("number" if dtype.kind in "iuf" else "category")
        rows.append((name, role, TYPES[kind], n_missing))
    return pd.DataFrame(rows, columns=["column", "role", "read as", "missing"])


def picture_shapes(X: pd.DataFrame) -> list[tuple[int, int]]:
    """The heights and widths that the features could fill, the squarest first.

    >>> picture_shapes(pd.DataFrame([range(12)]))
    [(3, 4), (4, 3), (2, 6), (6, 2)]
    """
    n_pixels = X.shape[1]
    if any(dtype.kind not in "iufb" for dtype in X.dtypes):
        return []
    shapes = [
        (height, n_pixels // height) for height in range(2, n_pixels) if n_pixels % height == 0
    ]
    return sorted(shapes, key=max)


def families(columns: Sequence[str]) -> list[str]:
    """Offer a pattern for each run of numbered columns.

    >>> families(["age", "e0", "e1", "e2"])
    ['e*']
    """
    numbered = [name for name in columns if name[-1:].isdecimal()]
    stems = Counter(re.sub(r"\d+$", "", name) for name in numbered)
    patterns = []
    for stem, size in stems.most_common(20):
        if size < LEAST_FAMILY:
            break
        members = [name for name in numbered if re.sub(r"\d+$", "", name) == stem]
        catches_others = sum(name.startswith(stem) for name in columns) > size
        patterns.append(f"{members[0]}:{members[-1]}" if catches_others else f"{stem}*")
    return patterns
