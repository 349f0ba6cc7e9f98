"""Lets the pages of `benchmarks`, which cannot import this app, show what people said."""

from typing import Any

from django import template

from adjudication.models import Item
from adjudication.taxonomy import Cause

register = template.Library()


@register.inclusion_tag("adjudication/rulings_on.html")
def rulings_on(trajectory_id: int) -> dict[str, Any]:
    return {"items": Item.objects.filter(trajectory=trajectory_id).select_related("audit").order_by("-pk")}


@register.filter
def cause_names(keys: list[str] | None, known: dict[str, Cause]) -> str:
    return ", ".join(known[key].name for key in keys or [])
