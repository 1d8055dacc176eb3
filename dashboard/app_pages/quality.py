"""Are these groups real, how many should there be, and what would make them better?"""

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st

from charts import quality
from lessons import bar
from state import opening, session
from subsplit.plots.groups import pictured_groups
from subsplit.plots.quality import stability_chart
from subsplit.study import export, layouts, summary, views
from subsplit.study.group_verdicts import found_in_class, found_verdict
from subsplit.study.study import Study
from subsplit.study.sweep import Sweep, run_nested, run_sweep
from subsplit.study.tasks import task
from widgets import advice, answers, charts, controls, details, main_map, naming, tables
from widgets.advice import use_k
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

DETAILS = {
    "stability": "Stability",
    "silhouette": "Silhouettes",
    "found": "What the search finds",
    "gap": "Tightness for each k",
    "flow": "How rows regroup as k grows",
}
ACCURACIES = {"sweep": "Accuracy for each k", "failures": "Accuracy by subclass"}


def what_the_search_finds(study: Study) -> None:
    found = study.found()
    st.markdown("The search starts afresh, and takes no notice of what is on the map.")
    if study.data.has_classes:
        for code, title in enumerate(study.data.class_titles):
            answers.sentence(found_in_class(found, code, title))
    else:
        answers.sentence(found_verdict(study))
    with st.container(horizontal=True, gap="xsmall"):
        if max(found.k.values()) > 1:
            st.button("Show the found groups", on_click=session.show, args=[views.FOUND])
        if "none" in found.grades.values():
            about = "Also divides the rows that show no sign of groups. That is only a guess."
            st.button("Show the best guess", on_click=session.show, args=[views.GUESS], help=about)
        if found.runner_up_k:
            st.button("Show the second answer", on_click=session.show, args=[views.SECOND])
        if study.data.has_classes or session.settings().uses_k:
            advice.k_button(tuple(found.k.values()), "Use its k:")
    answers.notes(found.notes)


study = studies.current()
settings = session.settings()
classes = study.data.class_titles
is_held_back = bar.holds_the_answer()
answer_slot = st.container(key="opening").empty()
with answer_slot:
    if is_held_back:
        st.button("Show the answer", type="primary", on_click=bar.show_the_answer)
    else:
        answers.opening("Are they real?", "Checking what lies between them…")
left, right = st.columns([2, 1], gap="small")
with left, st.container(gap=None):
    main_map.draw(study, with_all=False)
with right, st.container(gap="xsmall"):
    with st.container(gap="xsmall"):
        naming.state(study)
        naming.out_of_view(study)
        naming.move_selection(study)
    advice_slot = st.container(gap="xsmall")
if is_held_back:
    st.stop()

check = study.check()
with answer_slot:
    answers.answer(check.in_words, icon=True)
with advice_slot:
    advice.draw(study, check)
with st.container():
    for flag in list(summary.gap_flags(study).values())[:3]:
        st.caption(f":material/flag: {plain(flag)}")
    advice.columns_used(study)
    tables.text_table(summary.checked_clusters(study, check), f"The advice on each {check.noun}")
    advice.outcome(study, check)
    advice.other_clusterings(study)
    if not study.data.has_classes:
        label = "Download the rows with these clusters"
        rows = partial(export.clusters_table, study)
        name = opening.groups_file(study.data)
        tables.download(label, name, rows, study.data.X.size)

of_subclasses = details.looks(study)
detail = controls.look_closer(DETAILS | (ACCURACIES if study.data.has_classes else of_subclasses))
if detail == "stability":
    stability = study.stability()
    if np.isfinite(stability.jaccard).any():
        figure = stability_chart(stability, pictured_groups(study), charts.type_size())
        charts.chart(figure, f"Each {check.noun}'s stability")
    answers.notes([*stability.notes, "Slices of one cloud can be stable too."])
elif detail == "found":
    what_the_search_finds(study)
elif detail == "gap":
    figure = quality.gap_chart(study.evidence().curves, study.data.classes)
    charts.chart(figure, "The gap statistic for each k")
    st.caption(
        "This is the gap statistic. Above 0, k-means splits the rows more tightly than it splits "
        "a single cloud of the same shape. A star marks the number of groups found. k-means sees "
        "only round clusters, so its curve may peak elsewhere."
    )
elif detail == "silhouette":
    details.silhouettes(study)
    metric = partial(st.metric, width="content")
    with st.container(horizontal=True):
        has_versions = study.data.has_classes and settings.n_versions > 1
        for code, name in enumerate(classes[:12] if has_versions else []):
            versions, _ = study.versions()
            index = study.runner.get(task()(quality.agreement)(study.space(), versions, code))
            hint = "The adjusted Rand index between versions: 1 is identical, and 0 is chance."
            metric(f"Versions agree in {plain(name)}", f"{index:.2f}", help=hint)
        layout = mapping.layout(study)
        hint = (
            "1 means that neighbours on the map are true neighbours. Under Display, the map can "
            "show where they are not."
        )
        trust = layouts.trust(study, layout).mean()
        metric(f"Trust in the {layout.kind} map", f"{trust:.2f}", help=hint)
elif detail == "flow":
    names = dict(enumerate(classes, start=1))
    code = 0
    if study.data.has_classes:
        code = (
            controls.pick(st.selectbox, "Class", "of_class", names, settings.focus, width=280) - 1
        )
    if flows := study.runner.get(task()(quality.regroupings)(study.space(), code, settings.seed)):
        charts.chart(quality.flow_chart(flows, code), "How rows regroup as k grows")
    st.caption(
        "Circles count rows, of at most 1,000. Real groups split cleanly as k grows. "
        "A cluster that draws from several parents means that k is too high."
    )
elif detail == "sweep":
    slot = st.empty()

    def show(so_far: Sweep) -> None:
        done = int(np.isfinite(so_far.accuracies).sum())
        figure = quality.sweep_chart(so_far, classes)
        charts.chart(figure, "Accuracy for each k, so far", key=f"sweep {done}")

    with suppress(Pending):
        with slot:
            sweep = run_sweep(study.judging, show)
            cells = sweep.cells
            figure = quality.sweep_chart(sweep, classes)
            charts.clickable(figure, "Accuracy for each k", "sweep", lambda at: use_k(cells[at[0]]))
        st.markdown(
            f"The best cell has **{sweep.accuracies[sweep.best]:.1%}**. That is optimistic, "
            f"because it is the luckiest of {len(cells)}. The nested check picks k afresh inside "
            "each fold."
        )
        if settings.metric == "balanced":
            st.caption("These figures are plain accuracy, and not balanced accuracy.")
        st.button("Use the best cell", on_click=partial(use_k, cells[sweep.best]))
        nested = run_nested(study.judging)
        st.markdown(f"Choosing k this way is really worth **{nested:.1%}**.")
elif detail == "failures":
    with suppress(Pending):
        models = study.judging.models
        details.accuracy_by_subclass(study, models.boosted, models.plain)
        answers.note(study.judging.how())
elif detail:
    with suppress(Pending):
        details.draw(study, detail)
details.selection(study)
