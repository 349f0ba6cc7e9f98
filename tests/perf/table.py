from statistics import median
from typing import NamedTuple

from tests.perf.products.harness_lab import HarnessLab

_UNITS = {"ms": 1000, "s": 1, "KB": 0.001, "MB": 0.000_001}


class Row(NamedTuple):
    """Its samples are seconds or bytes, and less is better."""

    title: str
    unit: str


def markdown(results, rows, heading):
    """`results` holds each product's samples by row."""
    ours = results.get(HarnessLab.name, {})
    peers = [name for name in results if name != HarnessLab.name] if ours else []
    lines = [[heading, *results, *(f"Ratio to {name}" for name in peers)]]
    lines.append(["---"] * len(lines[0]))
    for row in rows:
        figures = [_figure(column.get(row), row.unit) for column in results.values()]
        lines.append([row.title, *figures, *(_ratio(results[name].get(row), ours.get(row)) for name in peers)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _figure(samples, unit):
    if not samples:
        return "–"
    middle, low, high = (_number(pick(samples) * _UNITS[unit]) for pick in (median, min, max))
    return f"{middle} {unit} ({low}–{high}, n={len(samples)})" if len(samples) > 1 else f"{middle} {unit}"


def _ratio(theirs, ours):
    return f"{_number(median(theirs) / median(ours))}×" if theirs and ours else "–"


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
