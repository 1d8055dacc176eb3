"""How a group of rows looks: its name, colour, symbol and picture."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from PIL import Image
from plotly.colors import hex_to_rgb

from subsplit.core.encoding import Space
from subsplit.core.subclasses import means
from subsplit.groups.split import Split
from subsplit.plots.palette import hue, shade
from subsplit.plots.style import GREY, symbol
from subsplit.study import texts
from subsplit.study.study import Study
from subsplit.study.tasks import task
from subsplit.tables.dataset import Dataset

SIDE = 96
OTHER_SYMBOLS = ["hexagram", "triangle-left-open", "bowtie", "diamond-wide-open", "triangle-right"]
OTHER_SYMBOLS += ["hexagram-open", "diamond-tall"]


@dataclass(frozen=True)
class Group:
    name: str
    colour: str
    symbol: str = "circle"
    size: float = 1.0
    picture: str = ""
    """Its mean image as a data address, if the features are pixels."""
    is_noise: bool = False
    keywords: str = ""

    @property
    def title(self) -> str:
        return texts.title(self.name, self.keywords)


def subclass_groups(split: Split) -> list[Group]:
    n_classes = split.parents.max() + 1
    return [
        Group(name, shade(code, number, n_classes), symbol(number, code))
        if number
        else Group(name, GREY, size=0.7, is_noise=True)
        for name, code, number in zip(split.names, split.parents, split.numbers, strict=True)
    ]


def pictured_groups(study: Study) -> list[Group]:
    """The study's subclasses, with their keywords and mean images if it has any."""
    groups = [
        replace(group, keywords=words)
        for group, words in zip(subclass_groups(study.split()), texts.hints(study), strict=True)
    ]
    shape = study.data.image
    if shape is None:
        return groups
    colours = tuple(group.colour for group in groups)
    pictures = study.runner.get(_pictures(study.space(), study.split(), shape, colours))
    return [replace(group, picture=own) for group, own in zip(groups, pictures, strict=True)]


@task()
def _pictures(
    space: Space, split: Split, shape: tuple[int, int], colours: Sequence[str]
) -> list[str]:
    centres = means(space.encoded, split.subclasses)
    return [picture(mean, shape, colour) for mean, colour in zip(centres, colours, strict=True)]


def plain_groups(names: Sequence[object]) -> list[Group]:
    """One hue for each class."""
    return [Group(str(name), hue(at), symbol(at // 2 + 1, at)) for at, name in enumerate(names)]


def picture(pixels: np.ndarray, shape: tuple[int, int], colour: str) -> str:
    """A PNG as a data address. The highest value is full ink, and the lowest or a gap is none."""
    values = np.asarray(pixels, dtype=float).reshape(shape)
    known = values[~np.isnan(values)]
    strength = np.zeros(shape)
    if known.size and np.ptp(known):
        strength = np.nan_to_num((values - known.min()) / np.ptp(known))
    strength = strength**2 * (3 - 2 * strength)  # More contrast, since averages are blurred.
    drawing = Image.new("RGBA", shape[::-1], hex_to_rgb(colour))
    drawing.putalpha(Image.fromarray((255 * strength).astype(np.uint8)))
    size = [max(1, SIDE * length // max(shape)) for length in drawing.size]
    file = io.BytesIO()
    drawing.resize((size[0], size[1]), Image.Resampling.NEAREST).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def row_pictures(data: Dataset, rows: np.ndarray, colour: str) -> list[str]:
    """One picture for each row, or none if the features are not pixels."""
    if data.image is None:
        return []
    pixels = data.X.iloc[rows].to_numpy(dtype=float, na_value=np.nan)
    return [picture(row, data.image, colour) for row in pixels]


def other_groups(names: Sequence[object], n_classes: int) -> list[Group]:
    """For regions and known groups: hues after the classes', and symbols that no subclass has."""
    return [
        Group(str(name), hue(n_classes + at), OTHER_SYMBOLS[at % len(OTHER_SYMBOLS)])
        for at, name in enumerate(names)
    ]


def column_groups(study: Study, column: pd.Series) -> tuple[np.ndarray, list[Group]]:
    """The groups of a column that was set aside, with its noise first, as in a clustering."""
    if set(column.dropna()) == {-1, 1}:  # These are two answers, and no clusterer counts so.
        column = column.map({-1: "−1", 1: "1"})
    split = Split.of_clustering(column, study.space().points)
    groups = other_groups([split.names[at] for at in split.clusters], len(study.data.classes))
    noise = [group for group in subclass_groups(split) if group.is_noise]
    return split.subclasses, noise + groups
