"""The pages. Each name is also the page's address, and so a promise."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

HOME = "subclasses"
GROUPS = {
    "": {
        "subclasses": "Subclasses",
        "votes": "Votes",
        "accuracy": "Accuracy",
        "quality": "Quality",
        "check": "Check",
        "data": "Data",
    },
    "Teach": {"playground": "Playground", "lessons": "Lessons"},
    "More": {"paper": "Paper", "regions": "Regions", "export": "Take away"},
}
TITLES = {name: title for group in GROUPS.values() for name, title in group.items()}
NEED_CLASSES = ("votes", "accuracy", "regions")


def page_path(name: str) -> str:
    return f"app_pages/{name}.py"


def menu() -> dict[str, list[StreamlitPage]]:
    return {
        heading: [
            st.Page(page_path(name), title=title, default=name == HOME)
            for name, title in group.items()
        ]
        for heading, group in GROUPS.items()
    }
