"""What the site's forms share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from harnesslab.errors import Refusal

Choices = list[tuple[Any, str]]


def any_or(choices: Iterable[tuple[Any, Any]]) -> Choices:
    return [("", "any"), *choices]


class FilterForm(forms.Form):
    """Narrows a list from the query string. Only the choices that it offers ever reach a query."""

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")

    def offer(self, name: str, choices: Choices, hidden: bool = False) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if hidden or len(choices) < 2:
            field.widget = forms.HiddenInput()

    @property
    def narrows(self) -> bool:
        return bool(self.errors) or any(value for name, value in self.cleaned_data.items() if name != "evaluation")


@contextmanager
def refusal_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Keeps what was typed, where the error page would lose it."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
