"""How a table travels. Its fields are read from the model, so a new one needs no code."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, QuerySet

from harnesslab.accounts.models import User


@dataclass(frozen=True, eq=False)
class RecordType:
    name: str
    model: Any
    within: str | None
    """The lookup that leads from a row to the runs it belongs to. None: it belongs in every export."""
    key: tuple[str, ...] = ()
    """The fields that tell that this site already has a row. The first names its owner, where it has one."""
    history: bool = False
    """Rows are an owner's append-only history, so equal ones must also stand at the same place in it."""
    changes: bool = False
    """Its fields sum up an item's history, and so are replaced when an import continues that history."""
    packed: tuple[str, type] | None = None
    """What to call the `packed` column, and the struct whose JSON it holds."""
    omit: tuple[str, ...] = ()
    """Fields that the importing site works out itself."""
    shapes: Mapping[str, Any] = field(default_factory=dict)
    """What an import accepts in a field, where that is narrower than its column."""
    instead: Mapping[str, Callable[[QuerySet[Any]], Any]] = field(default_factory=dict)
    """Given the exported runs, the expression to export in a field's place."""

    @cached_property
    def fields(self) -> list[Field[Any, Any]]:
        return [one for one in self.model._meta.concrete_fields if not one.primary_key and one.name not in self.omit]

    @property
    def table(self) -> str:
        return self.model._meta.db_table

    def column(self, name: str) -> str:
        return f'"{self.model._meta.get_field(name).column}"'

    def name_of(self, one: Field[Any, Any]) -> str:
        """A field's name in the file."""
        return self.packed[0] if self.is_packed(one) and self.packed else one.name

    def is_packed(self, one: Field[Any, Any]) -> bool:
        return bool(self.packed) and one.name == "packed"


def is_person(one: Field[Any, Any]) -> bool:
    return one.related_model is User


def target_of(one: Field[Any, Any]) -> type[Model] | None:
    """The model of the record that this field points at by its number."""
    numbered = one.is_relation and not is_person(one) and one.target_field.name == "id"  # type: ignore[attr-defined]
    return one.related_model if numbered else None
