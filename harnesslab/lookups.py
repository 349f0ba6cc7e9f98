"""Reads of one row for the requests that annotators wait on, where building a query costs more than running it."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model

from harnesslab import bulk


class Lookup:
    """`source` is the statement from FROM on, and `models` names its tables' aliases. None may have a JSON field."""

    def __init__(self, source: str, **models: type[Model]) -> None:
        self._fields = [(model, [field.attname for field in model._meta.concrete_fields]) for model in models.values()]
        columns = (f'{alias}."{f.column}"' for alias, model in models.items() for f in model._meta.concrete_fields)
        self._statement = f"SELECT {', '.join(columns)} {source}"

    def one(self, *parameters: Any) -> list[Any]:
        """An instance of each model, None for an outer join that found nothing; or an empty list."""
        rows = bulk.query(self._statement, parameters)
        values, instances = iter(rows[0] if rows else ()), []
        for model, names in self._fields if rows else ():
            own = [next(values) for _ in names]
            instances.append(None if own[0] is None else model.from_db(DEFAULT_DB_ALIAS, names, own))
        return instances
