import base64
import io
import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import subsplit
from subsplit import explore, load_sample, read_table
from subsplit.plots import labels, maps
from subsplit.plots.canvas import canvas_for
from subsplit.plots.groups import picture, subclass_groups
from subsplit.plots.labels import islands
from subsplit.study.layouts import best_layout, pca_layout
from subsplit.study.tasks import Runner
from widgets.main_map import changed_rows

VEHICLE = load_sample("vehicle")


def vehicle(ks, view=1):
    return explore(VEHICLE, n_subclusters=dict(zip(VEHICLE.classes, ks, strict=True)), view=view)


def canvas_of(study, layout=None):
    return canvas_for(study, layout or best_layout(study), 520, np.empty(0))


@pytest.mark.parametrize("ks", [(1, 1, 1, 1), (2, 3, 4, 5), (5, 6, 7, 8), (10, 10, 10, 10)])
def test_every_subclass_is_named_and_the_points_stay(ks):
    study = vehicle(ks)
    figure = subsplit.plots.subclass_map(study)
    labelled = {note.text[3:-4] for note in figure.layout.annotations}
    in_legend = {trace.name for trace in figure.data} if figure.layout.showlegend else set()
    assert labelled | in_legend == set(study.labels)
    assert (
        figure.layout.xaxis.range
        == subsplit.plots.subclass_map(vehicle([3] * 4)).layout.xaxis.range
    )


@pytest.mark.parametrize("name", ["a", "a name of forty characters, as people do"])
def test_labels_cover_no_point_and_no_other_label(name):
    study = vehicle((2, 1, 1, 2))
    for at, old in enumerate(study.split().names):
        study = study.rename(old, f"{name}{at}")
    canvas, groups = canvas_of(study), subclass_groups(study.split())
    notes = maps.group_map(canvas, groups, study.split().subclasses).figure().layout.annotations
    boxes = []
    for group, note in zip(groups, notes, strict=True):
        width, height = labels._size(group, canvas.frame.type_size)
        low = ([note.ax, note.ay] - canvas.frame.bounds[0]) / canvas.frame.pixel - [0, height / 2]
        high = low + np.array([width, height])
        assert (low >= 0).all() and (high <= canvas.frame.room).all()
        assert (
            not ((canvas.frame.in_pixels > low) & (canvas.frame.in_pixels < high)).all(axis=1).any()
        )
        boxes.append((low, high))
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high <= other_low).any() or (other_high <= low).any()


def test_an_outline_leaves_out_strays_and_does_not_bridge_islands():
    cloud = np.random.default_rng(0).normal(size=(150, 2)) * 10
    points = np.vstack([cloud[:100], cloud[100:] + 300, [[150, 150]]])
    first, second = islands(points)
    assert np.abs(first).max() < 50 and np.abs(second - 300).max() < 50
    assert len(first) > len(second) > 40


def test_a_score_is_drawn_only_for_the_class_in_focus():
    study = vehicle([2] * 4)
    vans = (VEHICLE.y == "van").to_numpy()
    greyed, scored = (
        maps.worry_map(canvas_of(study), np.ones(len(vans)), "trust", vans).figure().data
    )
    assert list(scored.customdata) == np.flatnonzero(vans).tolist()
    assert len(greyed.x) == (~vans).sum()


def test_only_rows_that_change_company_count_as_changed():
    usual, renumbered = np.array([0, 0, 0, 1, 1, 1]), np.array([1, 1, 0, 0, 0, 0])
    assert changed_rows(renumbered, usual).tolist() == [False, False, True, False, False, False]


def test_a_picture_is_read_row_by_row():
    source = picture(np.array([0, 9, np.nan, 0, 0, 0]), (2, 3), "#112233")
    ink = np.array(Image.open(io.BytesIO(base64.b64decode(source.split(",")[1]))))[::32, ::32, 3]
    assert ink.tolist() == [[0, 255, 0], [0, 0, 0]]


def test_digits_have_a_mean_picture_for_each_subclass():
    figure = subsplit.plots.subclass_map(explore(load_sample("digits"), n_subclusters=2))
    assert len({image.source for image in figure.layout.images}) == 4


def test_the_same_numbers_as_pixels_and_as_measurements_do_not_share_a_hover():
    table = explore(read_table(VEHICLE.X.iloc[:60, :4].assign(y=["u", "v"] * 30), label="y"))
    pictures = replace(table, data=replace(table.data, image=(2, 2)))
    assert pictures.runner is table.runner
    feature = VEHICLE.X.columns[0]
    assert feature in canvas_of(table, pca_layout(table)).hover[0]
    assert feature not in canvas_of(pictures, pca_layout(table)).hover[0]


def test_a_text_column_is_in_the_hover_as_text():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=list("abc"))
    table = table.assign(note=[f"<b>note {at}</b>" for at in range(20)], label=["u", "v"] * 10)
    study = explore(read_table(table, label="label", text="note"))
    assert "note: &lt;b&gt;note 3&lt;/b&gt;" in canvas_of(study, pca_layout(study)).hover[3]


def test_remembered_labels_follow_the_names_the_rows_and_the_size():
    study = vehicle((2, 1, 1, 1))
    first = study.split().names[0]
    some_rows = study.labels.index[study.labels == first][:40]

    def notes(study, **sizes):
        canvas = canvas_of(study)
        canvas = replace(canvas, frame=replace(canvas.frame, **sizes))
        chart = maps.group_map(canvas, subclass_groups(study.split()), study.split().subclasses)
        return chart.layout["annotations"], chart.layout["shapes"]

    before = notes(study)
    for other in (study.rename(first, "low"), study.assign(some_rows, study.split().names[1])):
        assert before != notes(other) == notes(replace(other, runner=Runner()))
    assert notes(study, type_size=17) != before == notes(study)
