"""A study in, a Plotly figure out."""

import numpy as np
import plotly.graph_objects as go

from subsplit.core.errors import DataError
from subsplit.groups.projection import Layout, with_rows, with_small_groups
from subsplit.plots import accuracy, audit, evidence, maps, quality
from subsplit.plots.canvas import Canvas, canvas_for
from subsplit.plots.chart import Chart
from subsplit.plots.groups import pictured_groups, subclass_groups
from subsplit.study.checking import Check
from subsplit.study.layouts import best_layout
from subsplit.study.outcomes import outcomes
from subsplit.study.study import Study
from subsplit.study.suspects import MOST_SHOWN, positions
from subsplit.study.tallies import Count, count

MAP_HEIGHT = 520
CHART_HEIGHT = 420


def subclass_map(study: Study, *, layout: Layout | None = None) -> go.Figure:
    """The rows, coloured and labelled by subclass."""
    canvas = _canvas(study, layout)
    return _on_white(maps.group_map(canvas, pictured_groups(study), study.split().subclasses))


def vote_map(study: Study, *, layout: Layout | None = None, repeat: int = 0) -> go.Figure:
    """The rows, by whether the versions' held-out votes agree and are right."""
    final = final_count(study, repeat)
    return _on_white(maps.vote_map(_canvas(study, layout), study.judging.rows, final))


def profile_chart(study: Study, name: str) -> go.Figure:
    """The features that set the subclass of this name apart."""
    at = study.split().position(name)
    colour = subclass_groups(study.split())[at].colour
    _require_readable(study)
    return _on_white(quality.effects_chart(study.profile(at).distinct_effects, colour))


def features_chart(study: Study) -> go.Figure:
    """A heat map of the subclasses by their most telling features."""
    _require_readable(study)
    return _on_white(quality.features_chart(study))


def stability_chart(study: Study) -> go.Figure:
    """How well each subclass is found again in resamples."""
    return _on_white(quality.stability_chart(study.stability(), pictured_groups(study)))


def evidence_chart(checked: Study | Check) -> go.Figure:
    """The rows along the line that parts them, for the surest advice and the closest neighbours."""
    check = checked if isinstance(checked, Check) else checked.check()
    chart = evidence.evidence_chart(check, subclass_groups(check.split))
    if chart is None:
        raise DataError(f"There is no evidence to draw. {check.how_real}")
    return _on_white(chart)


def silhouette_chart(checked: Study | Check) -> go.Figure:
    """How well each row sits in its own cluster, against the nearest other one."""
    split = checked.split if isinstance(checked, Check) else checked.split()
    stability = checked.stability if isinstance(checked, Check) else checked.stability()
    if np.isnan(stability.silhouettes).all():
        raise DataError("A silhouette needs two clusters in one class, and ten rows.")
    return _on_white(evidence.silhouette_chart(stability, split, subclass_groups(split)))


def accuracy_chart(study: Study) -> go.Figure:
    """Every scheme and baseline, with its 95% interval."""
    result = study.judging.compare(study.judging.models.everything)
    scheme = study.judging.models.chosen.name
    rival = study.judging.models.rival.name
    metric = study.setup.metric
    return _on_white(accuracy.scores_chart(result, scheme, rival, metric, CHART_HEIGHT))


def confusion_chart(study: Study, *, repeat: int = 0) -> go.Figure:
    """The chosen scheme's held-out answers against the true classes."""
    result = study.judging.compare()
    scheme = study.judging.models.chosen.name
    return _on_white(accuracy.confusion_chart(result, scheme, repeat, study.data.class_titles))


def suspects_map(study: Study, *, layout: Layout | None = None) -> go.Figure:
    """The worst suspects by their reason, among the other rows."""
    found = study.suspects.head(MOST_SHOWN)
    rows = positions(study.data, found.index)
    layout = with_rows(layout or best_layout(study), study.space(), rows)
    return _on_white(audit.reasons_map(study, _canvas(study, layout), found))


def weak_spots_chart(study: Study) -> go.Figure:
    """The accuracy of the data's `predictions` in the worst subclasses, each with its interval."""
    return _on_white(audit.intervals_chart(study))


def outcomes_chart(study: Study) -> go.Figure:
    """The data's `outcome` in each subclass, with its interval, the highest first."""
    return _on_white(audit.outcomes_chart(outcomes(study), study.split()))


def final_count(study: Study, repeat: int) -> Count:
    result = study.judging.compare()
    ballots = result.ballots[study.judging.models.chosen.name][repeat]
    return count(ballots, study.setup.vote, result.folds.codes)


def _require_readable(study: Study) -> None:
    if not study.data.readable.shape[1]:
        raise DataError("There is no feature to chart: an embedding's axes mean nothing alone.")


def _canvas(study: Study, layout: Layout | None) -> Canvas:
    layout = layout or best_layout(study)
    layout = with_small_groups(layout, study.space(), study.split().subclasses)
    return canvas_for(study, layout, MAP_HEIGHT, selected=np.empty(0))


def _on_white(chart: Chart) -> go.Figure:
    return chart.figure().update_layout(template="plotly_white")
