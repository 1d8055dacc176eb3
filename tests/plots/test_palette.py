import numpy as np
import pytest
from plotly.colors import hex_to_rgb
from scipy.spatial.distance import pdist, squareform

from subsplit.groups.split import Split
from subsplit.plots import audit, maps, palette
from subsplit.plots.groups import other_groups, plain_groups, subclass_groups
from subsplit.plots.style import GREY
from subsplit.study.edits import Merge

WHITE, DARK = "#FFFFFF", "#171614"
JUST_SEEN = 0.02


def split_of(n_classes, k):
    subclasses = np.arange(n_classes * k)
    return Split.of(subclasses, subclasses // k, [f"c{code}" for code in range(n_classes)])


def colours(groups):
    return [group.colour for group in groups]


def oklab(some):
    return palette._oklab(np.array([hex_to_rgb(colour) for colour in some]))


def contrast(*two):
    shares = np.array([hex_to_rgb(colour) for colour in two]) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    light = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return light.max() / light.min()


def test_the_measures_give_their_published_values():
    assert contrast(WHITE, "#000000") == pytest.approx(21)
    published = [[1, 0, 0], [0.628, 0.225, 0.126], [0.452, -0.032, -0.312]]
    assert oklab([WHITE, "#FF0000", "#0000FF"]) == pytest.approx(np.array(published), abs=0.002)


def test_no_mark_is_pale_on_white_or_dim_on_the_dark_theme():
    groups = [*maps.OUTCOMES, *maps.RIGHT_OR_WRONG, *audit.REASONS]
    groups += plain_groups(range(60)) + other_groups(range(20), 3)
    for n_classes, k in [(1, 300), (2, 20), (3, 10), (4, 10), (8, 10), (20, 5)]:
        groups += subclass_groups(split_of(n_classes, k))
    marks = {GREY, *colours(groups), *(colour for _, colour in maps.LOW_TO_HIGH)}
    assert {each for each in marks if min(contrast(each, WHITE), contrast(each, DARK)) < 3} == set()


@pytest.mark.parametrize(
    ("n_classes", "k", "steps"),
    [
        (1, 10, 5),
        (1, 20, 4),
        (1, 60, 2.5),
        (2, 5, 5),
        (4, 3, 3.5),
        (8, 3, 2),
        (20, 3, 1.5),
    ],
)
def test_any_two_subclasses_differ_in_colour_so_neighbours_do(n_classes, k, steps):
    places = oklab(colours(subclass_groups(split_of(n_classes, k))))
    assert pdist(places).min() > steps * JUST_SEEN


@pytest.mark.parametrize(("n_classes", "k"), [(2, 5), (3, 3), (4, 3), (4, 5), (8, 3), (20, 3)])
def test_a_subclass_looks_most_like_one_of_its_own_class(n_classes, k):
    split = split_of(n_classes, k)
    distances = squareform(pdist(oklab(colours(subclass_groups(split)))))
    np.fill_diagonal(distances, np.inf)
    assert split.parents[distances.argmin(axis=1)].tolist() == split.parents.tolist()


def test_no_cluster_has_the_grey_of_noise():
    grey, *others = oklab([GREY, *colours(subclass_groups(split_of(1, 60)))])
    assert np.linalg.norm(others - grey, axis=1).min() > 3 * JUST_SEEN


def test_a_colour_outlasts_a_merge_and_a_change_of_k():
    def by_name(split):
        return {group.name: group.colour for group in subclass_groups(split)}

    split = split_of(2, 12)
    merged = Merge(split.names[:2]).apply(split)
    assert len(merged.names) == 23
    assert by_name(merged).items() < by_name(split).items() > by_name(split_of(2, 3)).items()
    assert [by_name(split)[name] for name in split.names[::12]] == colours(plain_groups("ab"))
