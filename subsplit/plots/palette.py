"""The colours of classes and subclasses. Each is as far as it can be from those before it.

That is the method of Glasbey and others (2007). Distances are in Ottosson's Oklab, where 0.02 can
just be seen. A colour depends on its number alone, so it outlasts edits and is one on every page.
"""

from functools import cache

import numpy as np
from plotly.colors import hex_to_rgb
from scipy.spatial.distance import cdist

FIRST = ["#2B7BD0", "#D97A00", "#009E60", "#D4549C"]
"""Blue, orange, green and pink, after Okabe and Ito."""
LUMINANCE = 0.135, 0.3
"""Between these, a mark has WCAG's contrast of 3 both on white and on the dark theme."""
CHROMA = 0.09, 0.19
"""Neither grey, which is for noise, nor garish."""
KINSHIP = 2
"""A subclass's colour is so many times nearer to its own class's than to any other's."""
MOST_COLOURS = 256
_TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
_TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def hue(code: int) -> str:
    """The colour of the class at this position."""
    return shade(0, code + 1, n_classes=1)


def shade(code: int, number: int, n_classes: int) -> str:
    """The colour of a class's subclass of this number. Fewer classes get wider families."""
    family = _family(code, n_classes)
    return family[(number - 1) % len(family)]


def ink(background: str) -> str:
    """Black or white, whichever has more contrast by WCAG 2.2. That is always over 4.5."""
    light = _luminance(np.array(hex_to_rgb(background))) + 0.05
    return "#000000" if light / 0.05 > 1.05 / light else "#ffffff"


@cache
def _family(code: int, n_classes: int) -> list[str]:
    rgb = _usable()
    chosen = FIRST
    if n_classes > 1:
        chosen = [hue(code)]
        to_classes = _distances(rgb, [hue(each) for each in range(n_classes)])
        to_others = np.delete(to_classes, code, axis=1).min(axis=1)
        rgb = rgb[KINSHIP * to_classes[:, code] <= to_others]
    to_chosen = _distances(rgb, chosen).min(axis=1)
    places = _oklab(rgb)
    while len(chosen) < MOST_COLOURS and to_chosen.any():
        furthest = to_chosen.argmax()
        chosen = [*chosen, "#" + bytes(rgb[furthest].tolist()).hex()]
        to_chosen = np.minimum(to_chosen, cdist(places, places[[furthest]]).ravel())
    return chosen


@cache
def _usable() -> np.ndarray:
    rgb = np.mgrid[0:256:8, 0:256:8, 0:256:8].reshape(3, -1).T
    luminance, chroma = _luminance(rgb), np.hypot(*_oklab(rgb)[:, 1:].T)
    return rgb[(luminance == luminance.clip(*LUMINANCE)) & (chroma == chroma.clip(*CHROMA))]


def _distances(rgb: np.ndarray, colours: list[str]) -> np.ndarray:
    return cdist(_oklab(rgb), _oklab(np.array([hex_to_rgb(each) for each in colours])))


def _linear(rgb: np.ndarray) -> np.ndarray:
    share = rgb / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def _luminance(rgb: np.ndarray) -> np.ndarray:
    return _linear(rgb) @ [0.2126, 0.7152, 0.0722]


def _oklab(rgb: np.ndarray) -> np.ndarray:
    return np.inner(np.cbrt(np.inner(_linear(rgb), _TO_CONES)), _TO_OKLAB)
