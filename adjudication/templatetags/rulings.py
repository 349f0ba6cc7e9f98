"""Lets the pages of `benchmarks`, which cannot import this app, show what people said."""

from functools import lru_cache
from typing import Any

from django import template
from django.utils.safestring import SafeString

from adjudication.models import Item
from adjudication.taxonomy import Cause
from benchmarks.templatetags.imported import prose

register = template.Library()


@register.inclusion_tag("adjudication/rulings_on.html")
def rulings_on(trajectory_id: int) -> dict[str, Any]:
    return {"items": Item.objects.filter(trajectory=trajectory_id).select_related("audit").order_by("-pk")}


@register.filter
@lru_cache(32)
def guideline_html(text: str) -> SafeString:
    """Every item of an audit shows the same one."""
    return prose(text)


@register.filter
def cause_names(keys: list[str] | None, known: dict[str, Cause]) -> str:
    return ", ".join(known[key].name for key in keys or [])
