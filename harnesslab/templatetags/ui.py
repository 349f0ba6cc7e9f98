"""Filters and tags that every template can use."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from harnesslab.stats import Estimate

register = template.Library()

# Each has a sign as well as a colour.
_SIGNS = {"pass": "✓", "fail": "✕", "error": "!", "unsure": "?", "abstain": "–", "undecidable": "?"}


@register.filter
def badge(outcome: str | None) -> str:
    if not outcome:
        return format_html('<span class="muted">{}</span>', "none")
    sign = _SIGNS.get(outcome, "")
    return format_html('<span class="badge {0}"><i aria-hidden="true">{1}</i>{0}</span>', outcome, sign)


@register.filter
def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


@register.filter
def rate(estimate: Estimate | None) -> str:
    if not estimate:
        return "–"
    return _with_interval(f"{estimate.value:.1%}", f"{estimate.low * 100:.0f}–{estimate.high:.0%}", estimate.n)


@register.filter
def coefficient(estimate: Estimate | None) -> str:
    if not estimate:
        return "undefined"
    return _with_interval(f"{estimate.value:.2f}", f"{estimate.low:.2f} to {estimate.high:.2f}", estimate.n)


def _with_interval(value: str, interval: str, n: int) -> str:
    return format_html('<b>{}</b> <span class="interval" title="95% interval, n = {}">{}</span>', value, n, interval)


@register.filter
def duration(seconds: float | None) -> str:
    minutes, rest = divmod(round(seconds or 0), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


@register.filter
def words(identifier: str) -> str:
    return identifier.replace("_", " ")


@register.simple_tag(takes_context=True)
def nav_link(context: Any, url_name: str, text: str) -> str:
    url = reverse(url_name)
    current = "page" if context.request.path.startswith(url) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, text)


@register.simple_tag(takes_context=True)
def tab(context: Any, url_name: str, text: str, *args: Any) -> str:
    url = reverse(url_name, args=args)
    current = "page" if context.request.path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, text)
