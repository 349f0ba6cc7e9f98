"""Charts whose axis is fitted to the data, for differences of a few points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor

from django.utils.safestring import SafeString

from harnesslab.charts import LEFT, PLOT, ROW, WIDTH, Interval, chart_row, chart_svg

_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1)


@dataclass(frozen=True)
class Dots:
    label: str
    scores: Sequence[float]
    """The first is drawn filled and written out; the others are rings."""


def dots(title: str, rows: Sequence[Dots], rule: float | None = None) -> SafeString:
    x, marks = _axis([score for row in rows for score in row.scores], len(rows), rule, lambda at: f"{at * 100:g}%")
    for number, row in enumerate(rows):
        first, *others = row.scores
        body = "".join(f'<circle class="ring" cx="{x(score)}" r="4.5"/>' for score in others)
        body += f'<circle class="point" cx="{x(first)}" r="4.5"/>{_figure(f"{first:.1%}")}'
        tip = f"{row.label}: {', '.join(f'{score:.1%}' for score in row.scores)}"
        marks.append(chart_row(number, row.label, False, tip, body))
    return chart_svg(title, len(rows) * ROW + 20, marks)


def around_zero(title: str, rows: Sequence[Interval], scale: int = 1, digits: int = 3) -> SafeString:
    """Estimates that may be negative, each a dot on its interval."""
    ends = [0.0, *(end for row in rows for end in (row.estimate.low, row.estimate.value, row.estimate.high))]
    x, marks = _axis(ends, len(rows), 0, lambda at: f"{at * scale:g}")
    for number, row in enumerate(rows):
        at = row.estimate
        value, low, high = (f"{figure * scale:.{digits}f}" for figure in (at.value, at.low, at.high))
        body = f'<line class="range" x1="{x(at.low)}" x2="{x(at.high)}"/>'
        body += f'<circle class="point" cx="{x(at.value)}" r="4.5"/>{_figure(value)}'
        marks.append(
            chart_row(number, row.label, row.strong, f"{row.label}: {value} ({low} to {high}, n = {at.n})", body)
        )
    return chart_svg(title, len(rows) * ROW + 20, marks)


def _figure(text: str) -> str:
    return f'<text x="{WIDTH}" y="4" text-anchor="end">{text}</text>'


def _axis(
    values: Sequence[float], rows: int, rule: float | None, label: Callable[[float], str]
) -> tuple[Callable[[float], str], list[str]]:
    step = next((step for step in _STEPS if max(values) - min(values) <= 4 * step), _STEPS[-1])
    first, last = floor(min(values) / step + 1e-9), ceil(max(values) / step - 1e-9)
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)

    def x(value: float) -> str:
        return f"{LEFT + (value / step - first) / (last - first) * PLOT:.1f}"

    bottom = rows * ROW
    marks = []
    for at in (tick * step for tick in range(first, last + 1)):
        marks.append(f'<line class="grid" x1="{x(at)}" x2="{x(at)}" y2="{bottom}"/>')
        marks.append(f'<text class="axis" x="{x(at)}" y="{bottom + 14}" text-anchor="middle">{label(at)}</text>')
    if rule is not None:
        marks.append(f'<line class="rule" x1="{x(rule)}" x2="{x(rule)}" y2="{bottom}"/>')
    return x, marks
