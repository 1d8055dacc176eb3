"""The starter notebook runs, and ships."""

import ast
import json
import re
import tomllib
from pathlib import Path

import plotly.graph_objects as go

from subsplit import plots
from subsplit.groups import projection
from subsplit.plots.evidence import HOW_TO_READ

ROOT = Path(__file__).parents[1]
CELLS = json.loads((ROOT / "docs" / "homework.ipynb").read_bytes())["cells"]
CODE = [cell for cell in CELLS if cell["cell_type"] == "code"]


def quick_map(points, *settings):
    return projection.pca(points)


def test_every_cell_runs_and_shows_something(monkeypatch):
    monkeypatch.setattr(projection, "umap", quick_map)
    names, shown = {}, []
    for cell in CODE:
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(ast.unparse(statements), names)
        shown.append(eval(ast.unparse(last), names))
    counts, study, votes, accuracy, check, varieties = shown
    assert counts.sum() == 208
    assert isinstance(votes, go.Figure) and isinstance(accuracy, go.Figure)
    assert study._repr_html_().count('class="plotly-graph-div"') == 1
    assert check._repr_html_().count('class="plotly-graph-div"') == 2
    evidence = plots.evidence_chart(check).layout
    for legend, axis in [(evidence.legend, evidence.yaxis), (evidence.legend3, evidence.yaxis3)]:
        assert (legend.y, legend.yanchor) == (axis.domain[1], "top")  # Beside its own bars.
    assert evidence.xaxis3.title.text == HOW_TO_READ
    assert check.merges  # The question asks what is advised.
    assert varieties.shape == (3, check.advised_k)


def test_it_has_no_outputs_and_a_question_for_each_step():
    assert [(cell["outputs"], cell["execution_count"]) for cell in CODE] == [([], None)] * len(CODE)
    starts = "".join(cell["source"][0] for cell in CELLS)
    assert "".join(re.findall(r"(?:## |Question )(\d)", starts)) == "1122334455"


def test_the_wheel_holds_it():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    included = build["targets"]["wheel"]["force-include"]
    assert included["docs/homework.ipynb"] == "subsplit/docs/homework.ipynb"


def test_the_teaching_page_names_this_versions_wheel():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    page = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert set(re.findall(r"subsplit-(\S+?)-py3-none-any\.whl", page)) == {version}
