"""Filters that show imported text safely."""

from typing import Any

import msgspec
from django import template
from django.utils.safestring import SafeString, mark_safe

from benchmarks.display import markup
from benchmarks.display.steps import StepsView

register = template.Library()


@register.filter
def prose(text: str) -> SafeString:
    return mark_safe(markup.prose(text))


@register.filter
def data(value: Any) -> SafeString:
    return mark_safe(markup.data(msgspec.to_builtins(value)))


@register.filter
def first_page(steps: StepsView, panels_after: dict[str, str] | None) -> SafeString:
    return steps.first_page(panels_after or {})
