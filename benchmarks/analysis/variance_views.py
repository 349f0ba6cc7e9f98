from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from benchmarks.analysis import groups
from benchmarks.analysis.cases import attempts_at
from benchmarks.analysis.pages import PARTS, explaining, page_number, pager
from benchmarks.analysis.selection import runs_numbered, select
from benchmarks.analysis.variance import Variance
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.charts import Interval
from harnesslab.dot_plots import Dots, around_zero, dots
from harnesslab.errors import Refusal
from harnesslab.paging import page_of


@lead_required
@explaining
def variance(request: UserRequest) -> HttpResponse:
    asked = request.GET
    group = asked.get("group", "")
    runs = groups.runs_of(group) if group else runs_numbered(asked.getlist("run"))
    if not runs:
        return redirect("repeat_groups")
    try:
        difference = float(asked["points"]) / 100 if asked.get("points") else None
    except ValueError:
        raise Refusal("The difference to detect is a number of points.") from None
    found = Variance(select(runs, asked.get("evaluator", "")), difference, asked.get("show", ""), page_number(request))
    parts = [Interval(PARTS[name], estimate) for name, estimate in found.split.items()]
    context = {
        "found": found,
        "selection": found.selection,
        "group": group,
        "plot": dots("Each score", _dots(found), found.summary.mean),
        "parts": parts,
        "split": around_zero("Variance of one verdict", parts) if parts else "",
        "grid": _grid(found),
        "page": pager(request, found.listed),
    }
    return render(request, "benchmarks/analysis/variance.html", context)


def _dots(found: Variance) -> list[Dots]:
    if found.of_judge:
        named = zip(found.selection.judgements[0], found.repeats[0].scores, strict=True)
        return [Dots(evaluation.name, [score]) for evaluation, score in named if score is not None]
    return [
        Dots(f"{number}. {repeat.label}", [score for score in repeat.scores if score is not None])
        for number, repeat in enumerate(found.repeats, 1)
        if repeat.scores[0] is not None
    ]


def _grid(found: Variance) -> list[dict[str, Any]]:
    rows = []
    for attempts in attempts_at(found.keys, found.selection.judgements).values():
        placed = {(one.entry.run_id, trial): one for one in attempts for trial in (one.entry.trial, None)}
        said = {outcome for one in attempts for outcome in one.outcomes}
        cells = [placed.get((repeat.run.pk, repeat.trial)) for repeat in found.repeats]
        rows.append({"entry": attempts[0].entry, "cells": cells, "unstable": said >= {"pass", "fail"}})
    return rows


@lead_required
@explaining
def repeat_groups(request: UserRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "benchmarks/analysis/groups.html", {"page": page_of(request, groups.all_groups())})
    if "forget" in request.POST:
        groups.forget_group(request.user, request.POST["forget"])
        return redirect("repeat_groups")
    runs = select(runs_numbered(request.POST.getlist("run"))).runs
    name = groups.add_to_group(request.user, request.POST.get("name", ""), runs)
    return redirect(f"{reverse('variance')}?{urlencode({'group': name})}")
