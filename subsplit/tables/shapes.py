"""Generated two-dimensional classes, whose true structure is known."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_circles, make_moons

from subsplit.core.errors import require_choice, require_whole
from subsplit.tables.dataset import Dataset

SHAPES = {
    "lumps": "Lumpy classes",
    "xor": "XOR blobs",
    "moons": "Moons",
    "rings": "Rings",
    "clouds": "One cloud per class",
}
_SIXTHS = np.arange(6) * np.pi / 3 + 0.4
BLOBS = {  # Centres, which alternate between the two classes, and how noise widens them.
    "lumps": (2 * np.column_stack([np.cos(_SIXTHS), np.sin(_SIXTHS)]), 1.4),
    "xor": (np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]), 1.4),
    "clouds": (np.array([[-0.7, -0.4], [0.7, 0.4]]), 2.5),
}


def make_shape(name: str, size: int = 300, noise: float = 0.3, seed: int = 0) -> Dataset:
    """Draw `size` rows of a shape, in the classes "A" and "B"."""
    require_choice("shape", name, SHAPES)
    require_whole("size", size, 4)
    known = {}
    if name in BLOBS:
        centres, spread = BLOBS[name]
        blob = np.arange(size) % len(centres)
        points = centres[blob] + np.random.default_rng(seed).normal(0, noise * spread, (size, 2))
        codes = blob % 2
        known = {"blob": blob + 1}
    elif name == "moons":
        points, codes = make_moons(size, noise=noise * 0.6, random_state=seed)
    else:
        points, codes = make_circles(size, noise=noise * 0.4, factor=0.5, random_state=seed)
    X = pd.DataFrame(points.round(4), columns=["x", "y"])
    y = pd.Series(np.array(["A", "B"])[codes], name="class")
    return Dataset(X, y, [], pd.DataFrame(known, index=X.index), SHAPES[name])
