"""The study that a page shows. Its work runs as shared jobs."""

from dataclasses import replace

from state import session
from state.samples import built_in
from state.settings import Settings
from subsplit.study.study import Study
from work.waiting import PageRunner, SharedRunner


def current() -> Study:
    visitor = session.visitor()
    setup = visitor.settings.setup
    view = visitor.settings.shown_view
    return Study(visitor.data, setup, view, PageRunner(), visitor.kept, visitor.stored_map)


def of_sample(settings: Settings) -> Study:
    return Study(built_in(settings), settings.setup, settings.shown_view, PageRunner())


def for_download(study: Study) -> Study:
    """Streamlit makes a download outside the page's run, where nothing can be drawn."""
    return replace(study, runner=SharedRunner())
