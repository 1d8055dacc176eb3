"""Regenerate the UMAP layouts that ship with the samples: python sample_data/make_layouts.py"""

import json
from pathlib import Path

from subsplit.core.encoding import Space
from subsplit.groups.projection import MIN_DISTANCE, NEIGHBOURS, ROOMY_DISTANCE, layout_name, umap
from subsplit.tables.samples import catalogue, load_sample
from subsplit.writing import write_file

if __name__ == "__main__":
    folder = Path(__file__).parent / "layouts"
    folder.mkdir(exist_ok=True)
    for old in folder.glob("*.json"):
        old.unlink()
    for data in map(load_sample, catalogue()):
        settings = [(True, MIN_DISTANCE), (False, MIN_DISTANCE)]
        if data.image:
            settings.append((False, ROOMY_DISTANCE))
        for scale, distance in settings:
            xy = umap(Space.learn(data.X, data.y, scale).points, NEIGHBOURS, distance)
            name = layout_name(data.digest, scale, NEIGHBOURS, distance)
            text = json.dumps(xy.round(3).tolist(), separators=(",", ":"))
            write_file(folder / name, text.encode())
