from django import template

register = template.Library()


@register.filter
def points(difference: float | None) -> str:
    """A difference between rates, in percentage points."""
    return "–" if difference is None else f"{difference * 100:.2f}"
