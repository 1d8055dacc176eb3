"""What each command does: `run_find` is `subsplit find`. Only `report` loads Plotly."""

import json
import os
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from subsplit.cli.options import Options, roles_from, setup_from
from subsplit.core.errors import DataError, counted, quoted
from subsplit.groups import projection
from subsplit.locations import shipped
from subsplit.study import export, layouts, new_rows, paper, saved, summary, sweep, views, warm_up
from subsplit.study.group_verdicts import found_in_class, found_verdict
from subsplit.study.paper import claims_table, paper_verdict, reproduction
from subsplit.study.study import Study, open_study
from subsplit.study.tasks import Runner
from subsplit.study.verdicts import outcome, with_interval
from subsplit.tables.dataset import Dataset, as_if_read
from subsplit.tables.formats.files import is_study, open_table, read_bytes
from subsplit.tables.reading import Choices, to_dataset
from subsplit.tables.samples import load_sample, sample_titles
from subsplit.tables.uci import open_uci
from subsplit.writing import destination, write_file

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": ",", "": ","}
"""What parts the cells of an --output with each ending."""


def run_find(options: Options) -> None:
    path = options.output and output_path(options, SEPARATORS)
    study = load_study(options)
    with runner_with_bar(options, "Looking for groups") as runner:
        study = replace(study, view=views.FOUND, runner=runner, kept={})
        found = study.found()
    if path:
        _deliver(_rows(study), path)
    classes = [_of_class(study, code) for code in range(len(found.k))]
    notes = [*found.notes, *summary.gap_flags(study).values()]
    if options.json:
        _print_json(study.data, notes, verdict=found_verdict(study).headline, classes=classes)
        return
    print(_heading(study.data), found_verdict(study), sep="\n")
    for each in classes:
        print(f"\n{each['verdict']}")
        for group in each["groups"] if each["k"] > 1 else []:
            rule = f", mostly {group['rule']}" if group["rule"] else ""
            print(f"  {group['name']}: {counted(group['rows'], 'row')}{rule}")
    for note in [*notes, f"Wrote {path}"] if path else notes:
        print(f"\n{note}")


def _heading(data: Dataset) -> str:
    return f"{data.name}: {counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')}"


def _print_json(data: Dataset, notes: Sequence[str], **results: Any) -> None:
    about = {"data": data.name, "rows": len(data.y)}
    print(json.dumps({**about, **results, "notes": [*data.notes, *notes]}, indent=2))


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's lines in JSON's own types, with null for a gap."""
    return json.loads(table.reset_index().to_json(orient="records", double_precision=15))


def _of_class(study: Study, code: int) -> dict:
    found = study.found()
    split = study.split()
    name = list(found.k)[code]
    groups = []
    for at in np.flatnonzero(split.parents == code).tolist():
        rule = study.profile(at).rule if found.k[name] > 1 else ""
        groups.append({"name": split.names[at], "rows": int(split.sizes[at]), "rule": rule})
    return {
        "class": str(name),
        "k": found.k[name],
        "grade": found.grades[name],
        "second_k": found.runner_up_k.get(name),
        "verdict": str(found_in_class(found, code, study.data.class_titles[code])),
        "groups": groups,
    }


def _rows(study: Study) -> pd.DataFrame:
    grades = pd.Series(list(study.found().grades.values()))
    results = {"found group": study.labels, "grade": grades.to_numpy()[study.space().codes]}
    if study.found().runner_up is not None:
        results["second answer"] = replace(study, view=views.SECOND).labels
    return export.every_record(study.data, pd.DataFrame(results))


def run_check(options: Options) -> None:
    study = load_study(options)
    with runner_with_bar(options, "Checking the clusters") as runner:
        study = replace(study, runner=runner)
        check = study.check()
        clusters = check.clusters
    if options.json:
        grading = {"grade": check.grade, "verdict": check.verdict(), "noise": check.n_noise}
        advice = {"merges": check.merges, "splits": check.splits, "advised_k": check.advised_k}
        tables: dict[str, Any] = {"clusters": _records(clusters)}
        tables["pairs"] = check.pairs.to_dict("records")
        if check.outcomes:
            tables |= {"outcome": check.outcomes.title, "outcomes": _records(study.outcomes)}
        _print_json(study.data, check.stability.notes, **grading, **advice, **tables)
        return
    print(_heading(study.data), f"Grade: {check.grade}. {check.verdict()}", sep="\n", end="\n\n")
    scores = clusters[["silhouette", "stability"]].map("{:.2f}".format).replace("nan", "–")
    table = summary.checked_clusters(study, check).join(scores)
    print(table.to_string(), summary.columns_used(study.data), *check.stability.notes, sep="\n")
    if check.outcomes:
        print(check.outcomes.verdict(), *check.outcomes.notes)


def run_compare(options: Options) -> None:
    study = load_study(options)
    with runner_with_bar(options, "Cross-validating") as runner:
        study = replace(study, runner=runner)
        result = study.judging.compare(study.judging.models.everything)
    against = study.judging.models.rival.name
    pairs = study.judging.models.pairs
    if "against" not in options:
        pairs = dict.fromkeys(pairs, against)
    verdict = str(study.verdict())
    table = export.comparison_table(result, pairs, study.setup.metric)
    if options.json:
        notes = [*result.notes, *study.cautions]
        _print_json(study.data, notes, against=against, verdict=verdict, models=_records(table))
        return
    gains = {}
    for scheme, rival in pairs.items():
        gap = result.difference(scheme, rival, study.setup.metric)
        gains[scheme] = f"{with_interval(gap)}, {outcome(gap)}"
    shown = table[["accuracy", "balanced_accuracy"]].map("{:.1%}".format)
    shown["against"] = pairs
    shown[f"gain ({study.setup.metric})"] = gains
    print(_heading(study.data), study.judging.how(), sep="\n")
    print(
        shown.fillna("").to_string(index_names=False),
        verdict,
        *study.judging.cautions(),
        sep="\n\n",
    )


def run_sweep(options: Options) -> None:
    study = load_study(options)
    with runner_with_bar(options, "Trying each k") as runner:
        result = sweep.run_sweep(replace(study, runner=runner).judging)
    print(f"Accuracy with k for {quoted(study.data.classes)}:")
    for cell, accuracy in sorted(zip(result.cells, result.accuracies, strict=True)):
        best = "  best, and so optimistic" if cell == result.cells[result.best] else ""
        print(f"{'-'.join(map(str, cell))}  {accuracy:.1%}{best}")
    if options.nested:
        with runner_with_bar(options, "Choosing k inside each fold") as runner:
            nested = sweep.run_nested(replace(study, runner=runner).judging)
        print(f"Choosing k this way, nested: {nested:.1%}")
    print(study.judging.how(), *study.judging.cautions(), sep="\n")


def run_reproduce(options: Options) -> None:
    with runner_with_bar(options, "Running Table 1") as runner:
        ours = reproduction(runner, options.repeats, options.seed)
    both = pd.concat({"paper": paper.PUBLISHED, "ours": ours.errors()}).swaplevel()
    print(f"Error in percent. Ours is the mean of {options.repeats} × 10 folds.")
    print(both.loc[paper.PUBLISHED.index].round(2).to_string(), end="\n\n")
    print(claims_table(ours).to_string(), paper_verdict(ours), sep="\n\n")


def run_report(options: Options) -> None:
    from subsplit.plots import report

    path = output_path(options, (".html", ".htm", ""))
    study = load_study(options)
    with runner_with_bar(options, "Making the report") as runner:
        study = replace(study, runner=runner)
        page = report.render(study, layouts.best_layout(study))
    write_file(path, page.encode())
    print(f"Wrote {path}")


def run_predict(options: Options) -> None:
    path = options.output and output_path(options, SEPARATORS)
    study = load_study(options)
    classified = new_rows.read_and_classify(study, options.new, options.new_member)
    if not study.data.has_classes:
        print(new_rows.trust(study), file=sys.stderr)
    print(*(f"New rows: {note}" for note in classified.matched.notes), sep="\n", file=sys.stderr)
    _deliver(classified.table(), path)


def _deliver(rows: pd.DataFrame, path: Path | None) -> None:
    if note := export.guard_note(rows):
        print(note, file=sys.stderr)
    if path:
        write_file(path, export.to_csv(rows, SEPARATORS[path.suffix.lower()]))
    else:
        text = export.to_csv(rows).decode("utf-8-sig")
        print(text.replace(os.linesep, "\n"), end="")  # print puts it back.


def run_warm_up(options: Options) -> None:
    print("Compiling the trees…", flush=True)
    warm_up.compile_trees()
    print("Compiling UMAP, which takes a few minutes the first time…", flush=True)
    warm_up.compile_umap(projection.MAP_ROWS)
    print("Working out the lessons and the first clicks…", flush=True)
    if subprocess.call([sys.executable, shipped("dashboard") / "rehearsal.py"]):
        raise DataError("The samples' results were not saved.")
    print("Ready for class.")


@contextmanager
def runner_with_bar(options: Options, title: str) -> Iterator[Runner]:
    style = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, about {remaining} to go"
    with tqdm(desc=title, total=1, bar_format=style, leave=False, disable=None) as meter:

        def progress(share: float, partial: object) -> None:
            meter.update(min(share, 1) - meter.n)

        yield Runner(getattr(options, "jobs", 1), progress)


def load_study(options: Options) -> Study:
    if _is_study(options.data):
        study = _opened(options)
    else:
        data = _read(options)
        study = Study(data, setup_from(options), views.usual(data, k_was_chosen="k" in options))
    study.setup.check_k(study.data.classes)
    return study


def _is_study(source: str) -> bool:
    path = Path(source)
    return path.is_file() and (path.suffix == saved.SUFFIX or is_study(read_bytes(path)[0]))


def _opened(options: Options) -> Study:
    """Open a saved study. Flags change its set-up, but not the table that its names belong to."""
    if roles_from(options):
        raise DataError("A saved study's columns have their roles. Change them on the Data page.")
    stored = open_study(options.data)
    study = replace(stored, data=as_if_read(stored.data), setup=setup_from(options, stored.setup))
    if study.origin != stored.origin:
        note = "These flags give other subclasses, so the study's own are not shown."
        print(note, file=sys.stderr)
    is_offered = study.view in views.offered(study.setup, study.data)
    return study if is_offered or study.origin in study.kept else replace(study, view=views.BEST)


def _read(options: Options) -> Dataset:
    source = options.data
    if source.lower() in sample_titles() and not Path(source).is_file():
        return _sample(options)
    if source.startswith("uci:"):
        table = open_uci(source.removeprefix("uci:"))
    elif Path(source).exists():
        table = open_table(source, member=options.member)
    else:
        samples = quoted(sample_titles(), 99)
        raise DataError(f"“{source}” is neither a file nor a sample: {samples}.")
    data = to_dataset(table, Choices(**roles_from(options)))
    print(*data.notes, sep="\n", file=sys.stderr)
    return data


def _sample(options: Options) -> Dataset:
    data = load_sample(options.data)
    roles = roles_from(options)
    if roles.get("label") is False:
        data = data.without_label()
    for role, flag in (("label", "--label"), ("group", "--group"), ("types", "--type")):
        if roles.pop(role, None):
            raise DataError(f"{flag} is for files. In “{data.name}” that is fixed.")
    roles["map_columns"] = roles.get("map_columns") or ()
    by_position = {str(at): feature for at, feature in enumerate(data.X)}
    ignore = [by_position.get(each, each) for each in roles.pop("ignore", [])]
    return data.set_aside(ignore).with_roles(**roles)


def output_path(options: Options, endings: Collection[str]) -> Path:
    path = destination(options.output)
    inputs = [Path(name) for name in (options.data, getattr(options, "new", options.data))]
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise DataError(f"“{path}” is an input. Choose another --output.")
    if path.suffix.lower() not in endings:
        offered = " or ".join(filter(None, endings))
        raise DataError(f"This command writes no {path.suffix} file. End --output in {offered}.")
    return path
