"""What each command does. Only `report` loads Plotly."""

import json
import sys
from dataclasses import replace

import pandas as pd

from subsplit.cli.loading import load_study, output_path, runner_with_bar
from subsplit.cli.options import Options
from subsplit.core.errors import counted, quoted
from subsplit.groups import projection
from subsplit.study import export, layouts, paper, summary, sweep, views, warm_up
from subsplit.study.group_verdicts import found_in_class, found_verdict
from subsplit.study.new_rows import classify
from subsplit.study.paper import claims_table, paper_verdict, reproduction
from subsplit.study.study import Study
from subsplit.study.verdicts import outcome, with_interval
from subsplit.tables.formats.files import open_table


def run_find(options: Options) -> None:
    path = output_path(options) if options.output else None
    study = load_study(options)
    with runner_with_bar(options, "Looking for groups") as runner:
        study = replace(study, view=views.FOUND, runner=runner, kept={})
        found = study.found()
    if path:
        path.write_bytes(export.to_csv(_rows(study)))
    classes = [_of_class(study, code) for code in range(len(found.k))]
    flags = list(summary.gap_flags(study).values())
    data = study.data
    if options.json:
        about = {"data": data.name, "rows": len(data.y), "verdict": found_verdict(study).headline}
        notes = [*data.notes, *found.notes, *flags]
        print(json.dumps({**about, "classes": classes, "notes": notes}, indent=2))
        return
    print(f"{data.name}: {counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')}")
    print(found_verdict(study))
    for each in classes:
        print(f"\n{each['verdict']}")
        for group in each["groups"] if each["k"] > 1 else []:
            rule = f", mostly {group['rule']}" if group["rule"] else ""
            print(f"  {group['name']}: {counted(group['rows'], 'row')}{rule}")
    for note in (*found.notes, *flags, *([f"Wrote {path}"] if path else [])):
        print(f"\n{note}")


def _of_class(study: Study, code: int) -> dict:
    found = study.found()
    split = study.split()
    name = list(found.k)[code]
    groups = [
        {
            "name": split.names[at],
            "rows": int(split.sizes[at]),
            "rule": study.profile(at).rule if found.k[name] > 1 else "",
        }
        for at, parent in enumerate(split.parents)
        if parent == code
    ]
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


def run_compare(options: Options) -> None:
    study = load_study(options)
    with runner_with_bar(options, "Cross-validating") as runner:
        study = replace(study, runner=runner)
        result = study.judging.compare(study.judging.models.everything)
    data = study.data
    against = study.judging.models.rival
    verdict = str(study.verdict())
    table = result.table(against.name)
    if options.json:
        lines = json.loads(table.reset_index().to_json(orient="records", double_precision=15))
        notes = [*data.notes, *result.notes, *study.cautions]
        about = {"data": data.name, "rows": len(data.y), "against": against.name, "notes": notes}
        print(json.dumps({**about, "verdict": verdict, "models": lines}, indent=2))
        return
    gains = {}
    for scheme in study.judging.models.schemes:
        gap = result.difference(scheme.name, against.name)
        gains[scheme.name] = f"{with_interval(gap)}, {outcome(gap)}"
    shown = table[["accuracy", "balanced_accuracy"]].map("{:.1%}".format)
    shown[f"against {against.phrase}"] = gains
    size = f"{counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')}"
    print(f"{data.name}: {size}", study.judging.how(), sep="\n")
    print(shown.fillna("").to_string(index_names=False), verdict, *study.cautions, sep="\n\n")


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
    print(study.judging.how(), *study.cautions, sep="\n")


def run_reproduce(options: Options) -> None:
    with runner_with_bar(options, "Running Table 1") as runner:
        ours = reproduction(runner, options.repeats, options.seed)
    both = pd.concat({"paper": paper.PUBLISHED, "ours": ours.errors()}).swaplevel()
    print(f"Error in percent. Ours is the mean of {options.repeats} × 10 folds.")
    print(both.loc[paper.PUBLISHED.index].round(2).to_string(), end="\n\n")
    print(claims_table(ours).to_string(), paper_verdict(ours), sep="\n\n")


def run_report(options: Options) -> None:
    from subsplit.plots import report

    path = output_path(options)
    study = load_study(options)
    with runner_with_bar(options, "Making the report") as runner:
        study = replace(study, runner=runner)
        page = report.render(study, layouts.best_layout(study))
    path.write_text(page, encoding="utf-8")
    print(f"Wrote {path}")


def run_predict(options: Options) -> None:
    path = output_path(options) if options.output else None
    study = load_study(options)
    classified = classify(study, open_table(options.new, member=options.new_member))
    print(*(f"New rows: {note}" for note in classified.matched.notes), sep="\n", file=sys.stderr)
    content = export.to_csv(classified.table())
    if path:
        path.write_bytes(content)
    else:
        print(content.decode("utf-8-sig"), end="")


def run_warm_up(options: Options) -> None:
    print("Compiling the trees…", flush=True)
    warm_up.compile_trees()
    print("Compiling UMAP, which takes a few minutes the first time…", flush=True)
    warm_up.compile_umap(projection.MAP_ROWS)
    print("Ready for class.")


COMMANDS = {
    "find": run_find,
    "compare": run_compare,
    "sweep": run_sweep,
    "reproduce": run_reproduce,
    "report": run_report,
    "predict": run_predict,
    "warm-up": run_warm_up,
}
