"""From a command's DATA to a study, and where its output goes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from subsplit.cli.options import Options, setup_from
from subsplit.core.errors import DataError, quoted
from subsplit.study import saved, views
from subsplit.study.study import Study, open_study
from subsplit.study.tasks import Runner
from subsplit.tables.choices import Choices
from subsplit.tables.dataset import Dataset
from subsplit.tables.formats.files import is_study, open_table, read_bytes
from subsplit.tables.reading import to_dataset
from subsplit.tables.samples import load_sample, sample_titles
from subsplit.tables.storing import as_if_read
from subsplit.tables.table import RawTable
from subsplit.tables.uci import open_uci


@contextmanager
def runner_with_bar(options: Options, title: str) -> Iterator[Runner]:
    style = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, about {remaining} to go"
    with tqdm(desc=title, total=1000, bar_format=style, leave=False) as meter:

        def progress(share: float, partial: object) -> None:
            meter.update(int(1000 * share) - meter.n)

        yield Runner(getattr(options, "jobs", 1), progress)


def load_study(options: Options) -> Study:
    path = Path(options.data)
    if path.is_file() and (path.suffix == saved.SUFFIX or is_study(read_bytes(path)[0])):
        study = _opened(options)
    else:
        study = Study(load(options), setup_from(options))
    study.setup.check_k(study.data.classes)
    return study


def _opened(options: Options) -> Study:
    """Open a saved study. Flags change its set-up, but not the table that its names belong to."""
    column_flags = ("label", "ignore", "group", "types", "predictions", "text", "image")
    if any(getattr(options, name) is not None for name in (*column_flags, "cluster_on")):
        raise DataError("A saved study's columns have their roles. Change them on the Data page.")
    stored = open_study(options.data)
    study = replace(stored, data=as_if_read(stored.data), setup=setup_from(options, stored.setup))
    if study.origin != stored.origin:
        note = "These flags give other subclasses, so the study's own are not shown."
        print(note, file=sys.stderr)
    if isinstance(study.view, int) and study.view > study.setup.n_versions:
        study = study if study.origin in study.kept else replace(study, view=views.BEST)
    return study


def load(options: Options) -> Dataset:
    source = options.data
    if source.lower() in sample_titles() and not Path(source).is_file():
        return _adjusted(load_sample(source), options)
    if source.startswith("uci:"):
        table = open_uci(source.removeprefix("uci:"))
    elif Path(source).exists():
        table = open_table(source, member=options.member)
    else:
        raise DataError(
            f"“{source}” is neither a file nor a sample: {quoted(sample_titles(), 20)}."
        )
    data = to_dataset(table, _choices(table, options))
    print(*data.notes, sep="\n", file=sys.stderr)
    return data


def _choices(table: RawTable, options: Options) -> Choices:
    def column(given: Any) -> Any:
        """Digits are a position, unless a column has them as its name."""
        is_position = isinstance(given, str) and given.isdecimal() and given not in table.frame
        return int(given) if is_position else given

    return Choices(
        label=column(options.label),
        ignore=None if options.ignore is None else [*map(column, options.ignore)],
        group=column(options.group),
        types={column(name): kind for name, kind in options.types or []},
        predictions=column(options.predictions),
        text=column(options.text),
        image=options.image,
        cluster_on=options.cluster_on or (),
    )


def _adjusted(data: Dataset, options: Options) -> Dataset:
    """Apply the flags to data that is already read."""
    fixed = {"--label": options.label, "--group": options.group, "--type": options.types}
    for flag, given in fixed.items():
        if given:
            raise DataError(f"{flag} is for files. In “{data.name}” that is fixed.")
    names = list(data.X)
    ignore = [
        names[int(each)] if each.isdecimal() and int(each) < len(names) else each
        for each in options.ignore or []
    ]
    return data.set_aside(ignore).with_roles(
        predictions=options.predictions,
        text=options.text,
        image=options.image,
        cluster_on=options.cluster_on or (),
    )


def output_path(options: Options) -> Path:
    """Check the destination before any work is done."""
    path = Path(options.output)
    if path.is_dir() or not path.parent.is_dir():
        raise DataError(f"“{path}” cannot be written: name a file in a folder that exists.")
    inputs = [Path(name) for name in (options.data, getattr(options, "new", options.data))]
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise DataError(f"“{path}” is an input. Choose another --output.")
    return path
