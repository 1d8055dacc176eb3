"""Folders import one way, and only some may import Streamlit or Plotly."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CORE = ["core", "subspace", "tables", "groups", "audit", "study", "plots", "cli"]
DASHBOARD = ["state", "work", "charts", "widgets", "lessons", "app_pages"]
REACHING_OUT = {"subsplit.groups.finding.find_groups"}
"""For n_subclusters="auto", inside the function that needs it."""


def imports(folder):
    found = set()
    for path in [folder] if folder.is_file() else folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    assert found or folder.is_file()
    return found


def among(names, packages):
    prefixes = tuple(f"{package}." for package in packages)
    return {name for name in names if f"{name}.".startswith(prefixes)}


@pytest.mark.parametrize("folder", CORE)
def test_a_folder_of_the_core_imports_only_from_those_before_it(folder):
    later = [f"subsplit.{name}" for name in CORE[CORE.index(folder) + 1 :]]
    barred = [*later, *DASHBOARD, "dashboard", "streamlit"]
    if folder != "plots":
        barred.append("plotly")
    allowed = REACHING_OUT if folder == "core" else set()
    assert among(imports(ROOT / "subsplit" / folder), barred) == allowed


@pytest.mark.parametrize("folder", DASHBOARD)
def test_a_folder_of_the_dashboard_imports_only_from_those_before_it(folder):
    later = DASHBOARD[DASHBOARD.index(folder) + 1 :]
    assert among(imports(ROOT / "dashboard" / folder), later) == set()


def test_the_core_loads_neither_streamlit_nor_plotly():
    code = """
import importlib, pkgutil, sys, subsplit
for module in pkgutil.walk_packages(subsplit.__path__, "subsplit.", onerror=print):
    if module.name.startswith("subsplit.plots"):
        continue
    importlib.import_module(module.name)
    print(*{"streamlit", "umap"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""
    code = "import sys, subsplit, subsplit.cli; print('plotly' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    paths = [*(ROOT / "subsplit").glob("*/**/*.py"), *(ROOT / "dashboard").glob("*/*.py")]
    modules = {}
    for path in paths:
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        modules[name.removeprefix("dashboard.").removesuffix(".__init__")] = path
    needs = {}
    for name, path in modules.items():
        wanted = imports(path) - REACHING_OUT if name.startswith("subsplit.core") else imports(path)
        needs[name] = {each if each in modules else each.rpartition(".")[0] for each in wanted}
    assert set(TopologicalSorter(needs).static_order()) >= set(modules)
