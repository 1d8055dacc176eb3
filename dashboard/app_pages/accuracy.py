"""Did it help? And where does the visitor's own model fail, if a column holds its answers?"""

from contextlib import suppress
from typing import Any

import streamlit as st

from state import session
from subsplit.core.errors import counted
from subsplit.plots.accuracy import confusion_chart, scores_chart
from subsplit.plots.audit import intervals_chart
from subsplit.study import texts, weak_spots
from subsplit.study.study import Study
from subsplit.study.verdicts import (
    accuracy_verdict,
    capital,
    differences_note,
    differences_table,
    trees_note,
)
from widgets import answers, charts, controls, details, tables
from widgets.controls import pick
from widgets.glossary import meanings
from widgets.scoreboard import PartialScores
from widgets.text import plain
from work import studies
from work.waiting import Pending

METRICS = {"accuracy": "Accuracy", "balanced": "Balanced accuracy"}
OWN_MODEL_NOTE = (
    "Bars are 95% intervals that hold for all the subclasses at once; the dotted line is the "
    "accuracy on all rows. Predictions for rows that your model was trained on look too good."
)
OWN_MODEL_COLUMNS = ["keywords", "rows", "wrong", "accuracy", "low", "high", "rest"]
OWN_MODEL_COLUMNS += ["usual mistake", "rule"]
OWN_MODEL_TITLES = {"low": "from", "high": "to", "rest": "on the rest"}


def own_model_section(study: Study) -> None:
    if study.data.predictions is None:
        return
    opening = st.container()
    controls.view_choice()
    with opening:
        answers.answer(weak_spots.verdict(study), icon=True)
    charts.chart(intervals_chart(study), "Your model's accuracy in each subclass, worst first")
    answers.notes([OWN_MODEL_NOTE, *weak_spots.notes(study)])
    own_mistakes(study)
    with st.expander("Each subclass's figures, and what sets it apart", on_change="rerun") as more:
        if more.open:
            found = study.weak_spots
            shown = found.filter(OWN_MODEL_COLUMNS).rename(columns=OWN_MODEL_TITLES)
            tables.text_table(shown, "Your model's accuracy in each subclass")
            tables.download("Download the table", "weak_spots.csv", found.reset_index)
    st.divider()


def own_mistakes(study: Study) -> None:
    """Show the wrong rows of one subclass: at first, of the one that the verdict names."""
    found = weak_spots.accuracy_table(study).query("wrong > 0")
    if found.empty:
        return
    hints = weak_spots.hints(study)
    names = found.sort_values("clearly worse", ascending=False, kind="stable").index
    titles = {name: texts.title(name, hints[name]) for name in names}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Its mistakes in", titles, format_func=titles.__getitem__, width=420)
        rows = weak_spots.wrong_rows(study, name)
        tables.ring_button(study.data, rows, "own model")
    tables.rows_table(study.data, rows)


study = studies.current()
settings = session.settings()
models = study.judging.models
metric = settings.metric
repeat = settings.shown_repeat
own_model_section(study)
opening = st.empty()
beside_answer = st.container(gap="xsmall")
scheme = models.chosen.name
against = models.rival.name


def show(hits: Any) -> None:
    so_far = PartialScores(*hits)
    ours = f"{capital(scheme)}: {so_far.score(scheme):.1%} right"
    theirs = f"{so_far.score(against):.1%} for {models.rival.phrase}"
    st.markdown(f"{answers.WAITING} {so_far} {ours}, against {theirs}.")


def show_all_models(wanted: bool) -> None:
    session.change(detail="models" if wanted else "")


measure = f"held-out {METRICS[metric].lower()}"
main = [models.chosen, models.same_learner, models.boosted, models.plain, models.rival]
with answers.opening_if_pending(opening, "Accuracy comes from cross-validation."), st.empty():
    entries = [*models.main, models.rival]
    result = study.judging.compare(entries, show=show if metric == "accuracy" else None)
    st.empty()

with opening:
    verdict = accuracy_verdict(result, scheme, against, metric)
    answers.answer(verdict, icon=True, hide_in_lesson=True)
with beside_answer:
    answers.cautions(study)
shows_all = settings.detail == "models"
charted = study.judging.compare(main)
with st.container(), suppress(Pending):
    if shows_all:
        charted = study.judging.compare(models.everything)
figure = scores_chart(charted, scheme, against, metric, charts.main_height())
charts.chart(figure, f"{study.data.name}: each model's {measure}", key=f"scores {shows_all}")
trees_slot = st.container()
answers.notes([f"The dotted line is the score of {models.rival.phrase}.", study.judging.how()])

with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="toolbar"):
    with st.popover("Compare differently"):
        rivals = {key: capital(entry.name) for key, entry in models.rivals.items()}
        rivals["like"] = "The same learner, without subclasses"
        pick(st.radio, "Against", "against", rivals, help=meanings(*rivals.values()))
        pick(st.radio, "Measure", "metric", METRICS, help=meanings(*METRICS.values()))
    controls.control(st.toggle, "Show all the models", "all models", shows_all, show_all_models)
with st.container():
    if shows_all and models.pairs.keys() <= charted.entries.keys():
        tables.text_table(differences_table(charted, models.pairs, metric), "The differences")
        answers.note(differences_note(models.n_schemes, settings.n_versions))

st.header("Where does it go wrong?", anchor=False)
if study.data.predictions is None:  # Otherwise the choice stands above, with the own model.
    controls.view_choice()
by_subclass = st.container(gap=None)

fixed, broken = result.changes(scheme, against, repeat)
cause = "splitting"
if against != models.same_learner.name:  # The learner differs too, and may be what helps.
    cause = f"against {models.rival.phrase}, the vote"
subject = f"In repeat {settings.repeat}, {cause}" if settings.repeats > 1 else capital(cause)
changes = f"{subject} fixes {counted(len(fixed), 'row')} and breaks {len(broken):,}"
st.header(plain(changes), anchor=False)
controls.repeat_choice()
for column, name in zip(st.columns(2), (scheme, against), strict=True):
    with column:
        hint = "Each line is a true class. Counts off the diagonal are errors."
        st.markdown(capital(name), help=hint)
        figure = confusion_chart(result, name, repeat, study.data.class_titles)
        title = f"{capital(name)}: true against predicted classes"
        charts.chart(figure, title, key=f"confusion {name}")
for label, changed in (("fixes", fixed), ("breaks", broken)):
    section = st.expander(f"The rows that it {label}", key=f"rows {label}", on_change="rerun")
    if section.open:
        with section:
            rows = study.judging.rows[changed]
            tables.ring_button(study.data, rows, label)
            tables.rows_table(study.data, rows)

with by_subclass, suppress(Pending):
    details.accuracy_by_subclass(study, models.rival)

# The slowest model comes last, so that the rest of the page does not wait for it.
if settings.learner == "boosted" and settings.n_versions > 1 and against == models.boosted.name:
    with trees_slot:
        trees = models.many_trees
        result = study.judging.compare([*main, trees], label=f"Adding {trees.name}")
        if words := trees_note(result, scheme, against, trees.name, metric):
            st.markdown(f":material/forest: {plain(words)}")
