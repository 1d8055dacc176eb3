"""The command line's flags. Each is a promise."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from importlib.metadata import version
from typing import Any

from subsplit.cli.serving import server_flags
from subsplit.core.comparison import METRICS
from subsplit.core.errors import DataError
from subsplit.study.fields import specs
from subsplit.study.setup import AUTO, RIVALS, Setup
from subsplit.tables.columns import TYPES
from subsplit.tables.reading import Choices

Options = argparse.Namespace


def whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"must be a whole number of at least {least}")
        return int(text)

    return parse


def subclusters(text: str) -> tuple[int, ...]:
    return AUTO if text == "auto" else tuple(map(whole(1), text.split("-")))


def typed(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind not in TYPES:
        raise argparse.ArgumentTypeError(f"must be a column, “=” and one of {', '.join(TYPES)}")
    return column, kind


def picture(text: str) -> tuple[int, int]:
    height, _, width = text.lower().partition("x")
    if not (height.isdecimal() and width.isdecimal()):
        raise argparse.ArgumentTypeError("must be a height and a width, such as 28x28")
    return int(height), int(width)


def setup_from(options: Options, saved: Setup | None = None) -> Setup:
    """Apply the flags that were given. Unless a study says otherwise, all rows are judged."""
    given = {name: value for name, value in vars(options).items() if name in specs(Setup)}
    if "k" in given or "versions" in given:
        given.setdefault("mix", ())
    if "copies_together" in given or "copies_apart" in given:
        given = dict(copies_together=False, copies_apart=False) | given
        Setup(**given).check_copies()
    return replace(saved or Setup(full=True), **given)


def roles_from(options: Options) -> dict[str, Any]:
    """The flags for the columns that were given, under the names that `read_table` has."""
    given = {each.name: getattr(options, each.name) for each in fields(Choices)}
    for role in ("label", "group", "map_columns"):
        if getattr(options, f"no_{role}"):
            if given[role] is not None:
                flag = role.replace("_", "-")
                raise DataError(f"--{flag} and --no-{flag} contradict each other. Give only one.")
            given[role] = False
    given["types"] = options.types and dict(options.types)
    return {name: value for name, value in given.items() if value is not None}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "subsplit",
        description="Explore subclasses. With no command, start the dashboard.",
        parents=[server_flags()],
    )
    parser.add_argument("--version", action="version", version=version("subsplit"))
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, purpose: str, *groups: Callable[..., None]) -> Callable[..., object]:
        add = commands.add_parser(name, help=purpose, description=purpose).add_argument
        for group in groups:
            group(add)
        return add

    add = command("find", "find the groups in each class", _table)
    _settings(add, "method", only=("scale", "seed"))
    add("--json", action="store_true", help="print JSON")
    add("--output", help="a .csv or .tsv file for every row with its group")

    add = command("check", "say whether the clusters are real, and what to change", _table, _k)
    _settings(add, "method", only=("scale", "seed"))
    add("--json", action="store_true", help="print JSON")

    purpose = "compare the schemes with plain and boosted trees"
    add = command("compare", purpose, _table, _method, _folds, _cluster)
    hint = "what to set the schemes against; like is each one's own learner, as on the page"
    add("--against", choices=RIVALS, default=argparse.SUPPRESS, help=hint)
    add("--metric", choices=METRICS, default=argparse.SUPPRESS, help="default: accuracy")
    add("--json", action="store_true", help="print JSON")

    add = command("sweep", "cross-validate each k from 1 to 5", _table, _folds, _cluster)
    _settings(add, "method")
    add("--nested", action="store_true", help="also measure choosing k this way")

    add = command("reproduce", "print the paper's Table 1 beside ours", _cluster)
    add("--repeats", type=whole(1), default=10, help="runs of ten folds (default: 10)")
    add("--seed", type=whole(0), default=0)
    add("--jobs", type=whole(1), default=-1, help="threads (default: all cores)")

    add = command("report", "write a self-contained HTML report", _table, _method, _folds)
    add("--output", default="report.html", help="default: report.html")

    add = command("predict", "give NEW's rows a class, or a cluster, of DATA", _table, _method)
    add("new", metavar="NEW", help="a file with the same feature columns, by name")
    add("--new-member", help="which file of NEW's zip, or sheet of its workbook")
    add("--output", help="a .csv or .tsv file (default: print it)")

    command("warm-up", "compile, and work out the lessons, so that nobody waits in class")
    return parser


def _method(add: Callable[..., object]) -> None:
    _settings(add, "method")
    _k(add)


def _k(add: Callable[..., object]) -> None:
    hint = "subclasses in each class: 3 (default), 2-5 by class, or auto"
    add("-k", type=subclusters, default=argparse.SUPPRESS, help=hint)


def _table(add: Callable[..., object]) -> None:
    add("data", metavar="DATA", help="a sample, a file, a saved study or uci:NAME_OR_NUMBER")
    add("--label", help="the class column's name, or its position from 0")
    add("--no-label", action="store_true", help="use no label")
    add("--clustering", metavar="COLUMN", help="your own clusters, in which -1 is noise")
    add("--outcome", metavar="COLUMN", help="shown for each cluster, as a mean or a rate")
    hint = "the outcome's value whose rate is shown (default: the second commonest)"
    add("--outcome-value", metavar="VALUE", help=hint)
    hint = "your own map's two columns (default: those named like a UMAP or a t-SNE)"
    add("--map-columns", nargs=2, metavar=("ACROSS", "UP"), help=hint)
    add("--no-map-columns", action="store_true", help="keep such columns as features")
    hint = "columns to set aside (default: guess the ids)"
    add("--ignore", nargs="*", metavar="COLUMN", help=hint)
    add("--member", help="which file of a zip, or sheet of a workbook")
    hint = "rows with the same value share a fold (default: an id that repeats)"
    add("--group", metavar="COLUMN", help=hint)
    add("--no-group", action="store_true", help="use no group")
    hint = f"read a column as {', '.join(TYPES)}; may be repeated"
    add("--type", dest="types", action="append", type=typed, metavar="COLUMN=TYPE", help=hint)
    add("--predictions", metavar="COLUMN", help="the classes that your own model predicted")
    add("--text", metavar="COLUMN", help="shown with each row (default: a column of free text)")
    add("--image", type=picture, metavar="HEIGHTxWIDTH", help="the features are pixels")
    hint = "cluster and map only on a feature, PREFIX* or FIRST:LAST; may be repeated"
    add("--cluster-on", action="append", metavar="COLUMNS", help=hint)
    hint = "compare rows by the angle of PREFIX* or FIRST:LAST (default: a column of vectors)"
    add("--embedding", metavar="COLUMNS", help=hint)


def _folds(add: Callable[..., object]) -> None:
    _settings(add, "judging")
    add("--jobs", type=whole(1), default=-1, help="threads (default: all cores)")


def _settings(add: Callable[..., object], step: str, only: tuple[str, ...] = ()) -> None:
    """Add the flags of `Setup` that belong to one step. One that is not given sets nothing."""
    add = partial(add, default=argparse.SUPPRESS)
    for name, spec in specs(Setup).items():
        if not spec.flag or spec.step != step or (only and name not in only):
            continue
        hint = f"default: {spec.default}"
        if spec.default is True:
            add(spec.flag, dest=name, action="store_false", help=f"not {spec.label.lower()}")
        elif spec.default is False:
            add(spec.flag, dest=name, action="store_true", help=spec.label.lower())
        elif spec.choices:
            add(spec.flag, dest=name, choices=spec.choices, help=hint)
        elif isinstance(spec.default, int):
            add(spec.flag, dest=name, type=whole(int(spec.least)), help=hint)
        else:
            add(spec.flag, dest=name, type=spec.parse, help=hint)


def _cluster(add: Callable[..., object]) -> None:
    add("--scheduler", metavar="ADDRESS", help="spread the fits over this Dask cluster")
