"""The manual's glossary is the dashboard's."""

import ast
import re
import tomllib

from driving import ROOT
from visiting import labelled, visit
from widgets.glossary import meanings, terms


def test_every_line_of_the_manuals_glossary_is_read():
    page = (ROOT / "docs" / "glossary.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| (?!Word ).*", page, flags=re.MULTILINE)
    assert lines == [f"| **{term}** | {meaning} |" for term, meaning in terms().items()]
    assert len(lines) > 30


def test_the_wheel_has_it_where_it_is_looked_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert included["docs/glossary.md"] == "subsplit/docs/glossary.md"


def test_each_term_that_the_code_asks_for_is_in_it():
    asked = []
    for file in (ROOT / "dashboard").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "meanings":
                asked += [each.value for each in node.args if isinstance(each, ast.Constant)]
    known = {term.lower() for term in terms()}
    assert asked and set(", ".join(asked).lower().split(", ")) <= known


def test_the_longest_term_wins_and_each_is_explained_once():
    hint = meanings("Best k-means, on held-out folds; a fold of subclasses")
    assert re.findall(r"\*\*(.+?)\*\*", hint) == ["Best k-means", "Held out", "Fold", "Subclass"]
    assert meanings("Nothing to explain") is None


def test_a_pages_opening_and_its_controls_explain_their_terms():
    app = visit("accuracy", data="wine", folds=2, learner="tree")
    assert any(terms()["95% interval"] in each.help for each in app.markdown)
    assert terms()["Soft vote"] in labelled(app.selectbox, "Vote").help
