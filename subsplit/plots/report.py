"""A study as HTML: the report, and a notebook's summary. Both say what the pages say."""

import platform
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from subsplit.core.encoding import ALL_ROWS
from subsplit.groups.profiles import in_words
from subsplit.groups.projection import Layout
from subsplit.plots import figures
from subsplit.plots.canvas import WIDTH
from subsplit.plots.groups import Group, pictured_groups, row_pictures
from subsplit.study import layouts, new_rows, summary, suspects, texts, views, weak_spots
from subsplit.study.checking import Check
from subsplit.study.fields import specs
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.study.verdicts import differences_table, share, votes_verdict
from subsplit.tables.dataset import Dataset
from subsplit.tables.samples import catalogue, credit, load_sample

PACKAGES = ("subsplit", "scikit-learn", "numpy", "pandas", "numba", "umap-learn", "plotly")
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters["share"] = share
N_FEATURES = 5
N_SUSPECTS = 20


def _section(study: Study, at: int, group: Group) -> dict[str, Any]:
    """What is said of one subclass."""
    profile = study.profile(at)
    return dict(
        group=group,
        rows=study.split().sizes[at],
        keywords=texts.keywords(study)[at],
        profile=profile,
        features=in_words(profile.distinct_effects.head(N_FEATURES)),
        typical=summary.typical_rows(study, profile, N_FEATURES),
        pictures=row_pictures(study.data, profile.typical, group.colour),
    )


def _about(data: Dataset) -> str:
    """A sample's description and credit. UCI's own copy may have its title, but not its columns."""
    for name, entry in catalogue().items():
        if entry["title"] == data.name and set(load_sample(name).records()) <= set(data.records()):
            return f"{entry['description']} {credit(name)}"
    return ""


def _embed(figure: go.Figure, with_plotly: bool = False) -> str:
    figure.update_layout(template="plotly_white", dragmode=False)
    config = {"displayModeBar": False}
    return figure.to_html(full_html=False, include_plotlyjs=with_plotly, config=config)


def glance(shown: Study | Check) -> str:
    """A study's map and sizes, or a check's verdict, map and evidence. It trains nothing."""
    study = shown.study if isinstance(shown, Check) else shown
    charts = [figures.subclass_map(study)] if isinstance(study, Study) else []
    if isinstance(shown, Check):
        opening = shown.in_words
        sizes = list(zip(shown.split.names, shown.split.sizes, strict=True))
        charts += _evidence(shown)
    else:
        opening = summary.opening(shown)
        sizes = list(zip(texts.titles(shown).values(), shown.split().sizes, strict=True))
    embedded = [_embed(each.update_layout(width=WIDTH), each is charts[0]) for each in charts]
    template = TEMPLATES.get_template("glance.html.jinja")
    return template.render(opening=opening, sizes=sizes, charts=embedded)


def _evidence(check: Check) -> list[go.Figure]:
    has_any = check.splits or any(pair.boundary for pair in check.findings.pairs)
    return [figures.evidence_chart(check)] if has_any else []


def render(study: Study, layout: Layout, repeat: int = 0) -> str:
    """`repeat` is the one whose held-out rows are shown."""
    data = study.data
    charts = {
        "map": figures.subclass_map(study, layout=layout),
        "stability": figures.stability_chart(study),
    }
    if data.readable.shape[1]:
        charts["features"] = figures.features_chart(study)
    if data.predictions:
        charts["weak spots"] = figures.weak_spots_chart(study)
    if data.outcome is not None:
        charts["outcomes"] = figures.outcomes_chart(study)
    check = study.check()
    found = study.suspects
    groups = pictured_groups(study)
    sections = [_section(study, at, groups[at]) for at in study.split().clusters]
    return TEMPLATES.get_template("report.html.jinja").render(
        study=study,
        view=views.title(study.view),
        about=_about(data),
        plotly=get_plotlyjs(),
        figures={name: _embed(figure) for name, figure in charts.items()},
        opening=summary.opening(study),
        sections=sections,
        judged=_judged(study, layout, repeat) if data.has_classes else None,
        layout=layout,
        islands=layouts.island_warning(study, layout),
        check=check,
        clusters=summary.checked_clusters(study, check),
        columns_used=summary.columns_used(data),
        trust="" if data.has_classes else new_rows.trust(study),
        evidence=list(map(_embed, _evidence(check))),
        settings=_settings(study),
        notes=[*study.view_notes(), *study.stability().notes, *summary.gap_flags(study).values()],
        suspects=suspects.verdict(study, found),
        suspect_rows=suspects.for_people(data, found.head(N_SUSPECTS)).set_index("row"),
        suspect_notes=suspects.notes(study, found),
        weak_spots=weak_spots,
        software={"Python": platform.python_version()} | {name: version(name) for name in PACKAGES},
        today=date.today().isoformat(),
    )


def _settings(study: Study) -> dict[str, str]:
    """Without classes, only what made the clusters in view, the map and the check."""
    words = study.setup.in_words(study.data.classes)
    if study.data.has_classes:
        return words
    made_with = dict(study.origin.settings)
    labels = [specs(Setup)[name].label for name in (*made_with, "scale", "seed")]
    k = (
        {"Clusters": words["Subclasses"].removesuffix(f" in “{ALL_ROWS}”")}
        if "mix" in made_with
        else {}
    )
    return k | {label: words[label] for label in labels if label}


def _judged(study: Study, layout: Layout, repeat: int) -> dict[str, Any]:
    """The held-out results, which only a table with classes has."""
    result = study.judging.compare(study.judging.models.everything)
    final = figures.final_count(study, repeat)
    margins = final.margins().set_index("vote")
    accuracy = summary.held_out_accuracy(study)
    return dict(
        accuracy=accuracy,
        worst=summary.worst(accuracy),
        differences=differences_table(result, study.judging.models.pairs, study.setup.metric),
        votes=votes_verdict(final),
        repeat=repeat,
        margins=margins.assign(right=margins["right"].map(share)),
        scores=_embed(figures.accuracy_chart(study)),
        confusion=_embed(figures.confusion_chart(study, repeat=repeat)),
        vote_map=_embed(figures.vote_map(study, layout=layout, repeat=repeat)),
    )
