"""Charts as SVG, so that they survive export and print. The stylesheet colours them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

from harnesslab.stats import Estimate

WIDTH, LEFT, _RIGHT, ROW = 570, 250, 52, 26
PLOT = WIDTH - LEFT - _RIGHT
_LONGEST_LABEL = 38


@dataclass(frozen=True)
class Interval:
    label: str
    estimate: Estimate
    strong: bool = False


@dataclass(frozen=True)
class Bar:
    label: str
    parts: Sequence[tuple[int, str]]
    """For each series, a count and the address of the cases behind it."""
    strong: bool = False
    caption: str = ""
    """Written at its end in place of the total."""


def intervals(title: str, rows: Sequence[Interval], rule: float | None = None) -> SafeString:
    """Rates from 0 to 100%, each a dot on its 95% interval."""
    bottom = len(rows) * ROW
    marks = []
    for tick in range(0, 101, 25):
        x = _x(tick / 100)
        marks.append(f'<line class="grid" x1="{x}" x2="{x}" y2="{bottom}"/>')
        marks.append(f'<text class="axis" x="{x}" y="{bottom + 14}" text-anchor="middle">{tick}%</text>')
    if rule is not None:
        marks.append(f'<line class="rule" x1="{_x(rule)}" x2="{_x(rule)}" y2="{bottom}"/>')
    for number, row in enumerate(rows):
        value, low, high = row.estimate.value, row.estimate.low, row.estimate.high
        body = (
            f'<line class="range" x1="{_x(low)}" x2="{_x(high)}"/><circle class="dot" cx="{_x(value)}" r="4.5"/>'
            f'<text x="{WIDTH}" y="4" text-anchor="end">{value:.1%}</text>'
        )
        tip = f"{row.label}: {value:.1%} ({low:.1%} to {high:.1%}, n = {row.estimate.n})"
        marks.append(chart_row(number, row.label, row.strong, tip, body))
    return chart_svg(title, bottom + 20, marks)


def bars(title: str, rows: Sequence[Bar], series: Sequence[str] = (), left: int = LEFT) -> SafeString:
    """Counts, stacked where there are several series."""
    longest = max((sum(count for count, _ in row.parts) for row in rows), default=0) or 1
    marks = []
    for number, row in enumerate(rows):
        x, body = float(left), ""
        for index, (count, url) in enumerate(row.parts):
            if count:
                width = count / longest * (WIDTH - left - _RIGHT - 20 * bool(row.caption))
                name = escape(f"{row.label}: {count} {series[index].lower() if series else ''}")
                rect = f'<rect class="series-{index}" x="{x:.1f}" y="-8" width="{width:.1f}" height="16" rx="2"/>'
                body += f'<a href="{escape(url)}" aria-label="{name}">{rect}</a>' if url else rect
                x += width
        total = sum(count for count, _ in row.parts)
        body += f'<text x="{x + 6:.1f}" y="4">{escape(row.caption) or format(total, ",")}</text>'
        marks.append(chart_row(number, row.label, row.strong, row.label, body))
    bottom = len(rows) * ROW
    for index, name in enumerate(series):
        x = left + index * (WIDTH - left) // len(series)
        marks.append(f'<rect class="series-{index}" x="{x}" y="{bottom + 6}" width="10" height="10" rx="2"/>')
        marks.append(f'<text class="axis" x="{x + 15}" y="{bottom + 15}">{escape(name)}</text>')
    return chart_svg(title, bottom + (20 if series else 0), marks)


def _x(rate: float) -> str:
    return f"{LEFT + rate * PLOT:.1f}"


def chart_row(number: int, label: str, strong: bool, tip: str, body: str) -> str:
    short = label if len(label) <= _LONGEST_LABEL else f"{label[:20]}…{label[21 - _LONGEST_LABEL :]}"
    return (
        f'<g class="{"strong" if strong else ""}" transform="translate(0 {number * ROW + ROW // 2})">'
        f'<title>{escape(tip)}</title><text y="4">{escape(short)}</text>{body}</g>'
    )


def chart_svg(title: str, height: int, marks: list[str]) -> SafeString:
    opening = f'<svg class="chart" viewBox="0 0 {WIDTH} {height}" role="group" aria-label="{escape(title)}">'
    return mark_safe(f"{opening}{''.join(marks)}</svg>")
