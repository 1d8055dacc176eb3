"""The pages. Each name is also the page's address, and so a promise."""

from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

HOME = "subclasses"
GROUPS = {
    "": {
        "subclasses": "Subclasses",
        "votes": "Votes",
        "accuracy": "Accuracy",
        "quality": "Quality",
        "data": "Data",
    },
    "Teach": {"playground": "Playground", "lessons": "Lessons"},
    "More": {"paper": "Paper", "regions": "Regions", "export": "Take away"},
}
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}
NEED_CLASSES = ("votes", "accuracy", "regions")
OTHER_ADDRESSES = {"check": "quality"}


def page_path(name: str) -> str:
    return f"app_pages/{name}.py"


def page_at(address: str) -> str:
    return OTHER_ADDRESSES.get(address, address or HOME)


def menu(has_classes: bool) -> dict[str, list[StreamlitPage]]:
    """A page that does not apply to the table is not listed, but still has its address."""
    titles = TITLES if has_classes else TITLES | {HOME: "Clusters"}

    def page(name: str) -> StreamlitPage:
        is_listed = has_classes or name not in NEED_CLASSES
        visibility: Any = "visible" if is_listed else "hidden"
        return st.Page(
            page_path(name), title=titles[name], default=name == HOME, visibility=visibility
        )

    pages = {heading: list(map(page, names)) for heading, names in GROUPS.items()}
    for address, name in OTHER_ADDRESSES.items():
        pages[""].append(
            st.Page(page_path(name), title=titles[name], url_path=address, visibility="hidden")
        )
    return pages
