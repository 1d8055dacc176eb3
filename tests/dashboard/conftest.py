import base64
import json

import numpy as np
import plotly.io
import pytest

from widgets import charts
from work import mapping, neighbours, waiting


@pytest.fixture(autouse=True)
def no_umap(monkeypatch):
    """The browser tests run the real UMAP worker. Here a table gets its PCA view for good."""
    monkeypatch.setattr(mapping, "warm_up_umap", lambda: None)
    monkeypatch.setattr(mapping.layouts, "can_umap", lambda study: False)
    monkeypatch.setattr(waiting, "LONG", 600)
    monkeypatch.setattr(neighbours, "look_ahead", lambda *args: None)


@pytest.fixture(autouse=True)
def checked_charts(monkeypatch):
    """Pages skip Plotly's checks. Here each chart must pass them, and need no mending by them."""
    send = charts.Unchecked.to_dict

    def check_and_send(figure):
        sent = send(figure)
        assert as_read(sent) == as_read(figure._chart.figure().to_dict())
        return sent

    monkeypatch.setattr(charts.Unchecked, "to_dict", check_and_send)


def as_read(figure):
    """What a browser reads from a figure's dictionary, with packed arrays as lists."""

    def unpack(part):
        if "bdata" not in part:
            return {name: value for name, value in part.items() if value not in (None, [], {})}
        shape = json.loads(f"[{part.get('shape', -1)}]")
        values = np.frombuffer(base64.b64decode(part["bdata"]), part["dtype"]).reshape(shape)
        return np.where(np.isfinite(values), values, None).tolist()

    return json.loads(plotly.io.to_json(figure, validate=False), object_hook=unpack)
