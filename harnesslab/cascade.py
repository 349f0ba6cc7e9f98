"""Deletion inside the database. The ORM's own loads every dependent row first, which is slow for a large run."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db.models import SET_NULL, Exists, Model, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from harnesslab.errors import Refusal


def with_ids(model: type[Model], ids: Iterable[int]) -> QuerySet[Any]:
    return model._base_manager.filter(pk__in=RawSQL("SELECT unnest(%s::bigint[])", [list(ids)]))


def delete(rows: QuerySet[Any], sparing: Collection[type[Model]] = (), _within: tuple[Any, ...] = ()) -> int:
    """Deletes the rows and all that refers to them, in any app and whatever its `on_delete` but for SET_NULL.

    `rows` must not be chosen by what refers to them. It refuses rather than reach a row of a model in `sparing`.
    """
    for key in _keys_to(rows.model):
        referring = key.model._base_manager.filter(**{f"{key.name}__in": rows.values(key.target_field.name)})
        if key.remote_field.on_delete is SET_NULL:
            referring.update(**{key.name: None})
        elif key.model in sparing:
            if referring.exists():
                raise Refusal(f"Another {key.model._meta.verbose_name} depends on this; delete that one first.")
        elif key not in _within or referring.exists():
            delete(referring, sparing, (*_within, key))
    return rows.order_by()._raw_delete(rows.db)


def unreferenced(rows: QuerySet[Any]) -> QuerySet[Any]:
    for key in _keys_to(rows.model):
        rows = rows.filter(~Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})))
    return rows


def _keys_to(model: type[Model]) -> Iterator[Any]:
    for relation in model._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete and (relation.one_to_many or relation.one_to_one):
            yield relation.remote_field
