"""The gate's risk-coverage curve as SVG."""

from collections.abc import Sequence

from django.utils.safestring import SafeString, mark_safe

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 22, 494, 190


def risk_coverage(points: Sequence[Sequence[float]], threshold: float) -> SafeString:
    """`points` are (threshold, coverage, risk). The rule stands at the coverage that `threshold` gives."""
    bottom, marks = _TOP + _HEIGHT, []
    for tick in range(0, 101, 25):
        x, y = _place(tick / 100, tick / 100)
        marks += [
            f'<line class="grid" x1="{_LEFT}" x2="{_LEFT + _WIDTH}" y1="{y}" y2="{y}"/>',
            f'<text class="axis" x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{tick}%</text>',
            f'<text class="axis" x="{x}" y="{bottom + 16}" text-anchor="middle">{tick}%</text>',
        ]
    line = " ".join("{},{}".format(*_place(coverage, risk)) for _, coverage, risk in sorted(map(tuple, points)))
    _, coverage, risk = at_threshold(points, threshold)
    x, y = _place(coverage, risk)
    marks += [
        f'<polyline class="curve" points="{line}"/>',
        f'<line class="rule" x1="{x}" x2="{x}" y1="{_TOP}" y2="{bottom}"/>',
        f'<circle class="point" cx="{x}" cy="{y}" r="4.5"/>',
        f'<text x="{x}" y="14" text-anchor="{"end" if coverage > 0.5 else "start"}">threshold {threshold:.3f}</text>',
        f'<text class="axis" x="{_LEFT + _WIDTH / 2}" y="{bottom + 34}" text-anchor="middle">Coverage</text>',
        f'<text class="axis" transform="translate(12 {_TOP + _HEIGHT / 2}) rotate(-90)">Risk</text>',
    ]
    title = f"Risk against coverage: {risk:.0%} risk at {coverage:.0%} coverage"
    return mark_safe(f'<svg class="chart" viewBox="0 0 570 252" role="img" aria-label="{title}">{"".join(marks)}</svg>')


def at_threshold(points: Sequence[Sequence[float]], threshold: float) -> Sequence[float]:
    return min((tuple(point) for point in points if point[0] >= threshold), default=(threshold, 0.0, 0.0))


def _place(coverage: float, risk: float) -> tuple[float, float]:
    return round(_LEFT + coverage * _WIDTH, 1), round(_TOP + (1 - risk) * _HEIGHT, 1)
